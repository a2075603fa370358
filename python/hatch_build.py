"""Puts what `cmake --install` gives into the wheel, so that an environment is a whole installation.

KFLAGS_BUILD_DIR names a finished build to take. Without it, this builds kflags.
"""

import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def cmake(*arguments: str | Path) -> None:
    subprocess.run(["cmake", *arguments], check=True)


class InstallHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        prefix = Path(self.scratch.name, "prefix")
        build = os.environ.get("KFLAGS_BUILD_DIR")
        if not build:
            build = f"{self.scratch.name}/build"
            cmake("-S", Path(self.root).parent, "-B", build, "-DKFLAGS_TESTS=OFF")
            cmake("--build", build, "--parallel", str(os.cpu_count() or 1))
        cmake("--install", build, "--prefix", prefix, "--strip")

        # The executable itself is on PATH: a launcher cannot wait for Python to start.
        build_data["shared_scripts"] = {str(path): path.name for path in (prefix / "bin").iterdir()}
        build_data["shared_data"] = {str(prefix / "share"): "share"}
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
