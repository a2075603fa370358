"""A manifest's values and options for PyTorch, CuPy and PyOpenCL, and its space for Kernel Tuner.

The kflags executable computes every answer, so each is what the command line gives.
"""

from kflags._command import Error, Value, executable
from kflags._manifest import Manifest
from kflags._space import Space
from kflags._values import Values

__all__ = ["Error", "Manifest", "Space", "Value", "Values", "executable"]
