"""The installed package, with the real PyTorch and nvcc. scripts/test-python runs this.

No GPU is needed: a host function of the .cu file reports what nvcc saw.
"""

import importlib.util
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import warnings

import kflags
import pytest
import torch
from torch.utils import cpp_extension

ROOT = pathlib.Path(__file__).parent.parent
SECTION = (ROOT / "docs/python.md").read_text().split("## PyTorch extensions")[1]
LOAD, SETUP, LAUNCHER = re.findall(r"```\w+\n(.*?)```", SECTION, re.DOTALL)[:3]

# Python's own interface, as torch/extension.h takes a minute to compile.
HOST_SOURCE = """
#include <Python.h>
#include <c10/macros/Macros.h>
#include "local.h"
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
inline volatile int block = BLOCK;
const char* seenByNvcc();
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fill", nullptr, -1};
PyMODINIT_FUNC JOIN(PyInit_, TORCH_EXTENSION_NAME)() {
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "block", block);
  PyModule_AddIntConstant(module, "standard", __cplusplus / 100);
#ifdef WITH_NVCC
  PyModule_AddStringConstant(module, "nvcc", seenByNvcc());
#endif
  return module;
}
"""
CUDA_SOURCE = """
#include "local.h"
#define TEXT_(...) #__VA_ARGS__
#define TEXT(...) TEXT_(__VA_ARGS__)
const char* seenByNvcc() { return TEXT(LANES __CUDA_ARCH_LIST__ __cplusplus); }
"""


def write_manifest(block=8, lanes=2, cuda=False, targets=None, **options):
    manifest = {
        "name": "search",
        "switches": {"BLOCK": block, "LANES": lanes, "WITH_NVCC": cuda},
        "options": {"include_dirs": ["my headers"], **options},
        "targets": targets or {},
    }
    pathlib.Path("flags.json").write_text(json.dumps(manifest))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Its path, its manifest's name and the user's cache all have the letters "arch"."""
    folder = tmp_path / "research"
    (folder / "my headers").mkdir(parents=True)
    (folder / "my headers/local.h").write_text("")
    (folder / "fill.cpp").write_text(HOST_SOURCE)
    (folder / "kernel.cu").write_text(CUDA_SOURCE)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    monkeypatch.setenv("TORCH_EXTENSIONS_DIR", str(tmp_path / "extensions"))
    monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", "8.6")
    monkeypatch.setenv("TORCH_NO_COMPILER_WRAPPER", "1")
    monkeypatch.setenv("KFLAGS_CACHE_DIR", str(tmp_path / "objects"))
    monkeypatch.setattr(cpp_extension.JIT_EXTENSION_VERSIONER, "entries", {})
    with tempfile.TemporaryDirectory() as temporary:
        monkeypatch.setattr(tempfile, "tempdir", temporary)
        if torch.version.cuda is None:
            allow_cuda_sources(tmp_path, monkeypatch)
        yield folder


def allow_cuda_sources(folder, monkeypatch):
    """A PyTorch for the CPU looks for no toolkit, and lacks two libraries that no test calls."""
    # The nvcc on PATH may be a script in another folder.
    plan = subprocess.getoutput("nvcc --dryrun -E -x cu /dev/null")
    monkeypatch.setattr(cpp_extension, "CUDA_HOME", re.search("_HERE_=(.*)/bin", plan)[1])
    for name in ("c10_cuda", "torch_cuda"):
        (folder / f"lib{name}.a").write_text("!<arch>\n")
    monkeypatch.setenv("LIBRARY_PATH", str(folder))


def load(sources=("fill.cpp",), target=None, **values):
    options = kflags.Manifest().resolve(values).for_torch_load(target=target)
    return cpp_extension.load("fill", list(sources), **options)


def run_setup(script, monkeypatch):
    """Returns the module that was built. It is loaded from a copy, as Python keeps one per path."""
    monkeypatch.setattr(sys, "argv", ["setup.py", "-q", "build_ext", "--inplace"])
    exec(script, {})
    built = shutil.copy(next(pathlib.Path().glob("fill.*.so")), tempfile.mkdtemp())
    return importlib.util.module_from_spec(importlib.util.spec_from_file_location("fill", built))


def test_the_package_does_not_import_torch():
    write_manifest()
    program = (
        "import kflags, sys; kflags.Manifest().resolve().for_torch_setup(); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "kflags" in modules and "torch" not in modules


def test_each_change_gives_a_new_module_beside_the_old_ones():
    write_manifest(block=8)
    earlier = kflags.Manifest().resolve()
    first = load()
    assert load().__file__ == first.__file__
    write_manifest(block=9, targets={"small": {"sources": ["fill.cpp"], "set": {"BLOCK": 1}}})
    modules = [first, load(), load(BLOCK=10), load(target="small")]
    assert [module.block for module in modules] == [8, 9, 10, 1]
    with pytest.raises(kflags.Error, match="has changed"):
        earlier.for_torch_load()


def test_the_manifests_standard_architecture_and_libraries_win(project):
    (project / "my libs").mkdir()
    (project / "my libs/libseen.a").write_text("!<arch>\n")
    write_manifest(cuda=True, std=20, arch=90, libs=["seen"], lib_dirs=["my libs"])
    assert load(["fill.cpp", "kernel.cu"]).nvcc == "2 900 202002L"
    write_manifest(std=23)
    options = kflags.Manifest().resolve().for_torch_load()
    module = cpp_extension.load_inline("inline", HOST_SOURCE, no_implicit_headers=True, **options)
    assert module.standard > 2020


@pytest.mark.parametrize("use_ninja", [True, False])
def test_setup_follows_the_manifest_also_back_to_earlier_values(use_ninja, monkeypatch):
    script = SETUP.replace(', "kernel.cu"', "").replace("CUDAExtension", "CppExtension")
    script = script.replace("BuildExtension}", f"BuildExtension.with_options({use_ninja=})}}")
    for block in (8, 9, 8):
        write_manifest(block)
        assert run_setup(script, monkeypatch).block == block


def test_the_manuals_setup_keeps_the_architectures_of_pytorch(monkeypatch):
    write_manifest(cuda=True, host=["-march=native"])
    assert run_setup(SETUP, monkeypatch).nvcc.startswith("2 860 ")


def test_the_manuals_launcher_compiles_only_what_a_switch_reaches(monkeypatch, capfd):
    monkeypatch.setenv("PATH", f"{kflags.executable().parent}:{os.environ['PATH']}")
    listing = subprocess.check_output(
        ["sh", "-ec", f"exec 3>&1 >&2; {LAUNCHER} env >&3"], text=True
    )
    for name, value in re.findall(r"^(CXX|\w*TORCH_\w+)=(.*)", listing, re.MULTILINE):
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("KFLAGS_EXPLAIN", "1")
    script = LOAD.replace("**values", "verbose=True, **values")

    def compiled(lanes):
        write_manifest(lanes=lanes, cuda=True)
        names = {}
        exec(script, names)
        outcomes = re.findall(r"kflags: (compiled|reused) \S*/(\w+\.\w+)", capfd.readouterr().out)
        assert names["module"].block == 16
        assert names["module"].nvcc.startswith(f"{lanes} 860 ")
        assert len(outcomes) == 2
        return {source for outcome, source in outcomes if outcome == "compiled"}

    assert compiled(2) == {"fill.cpp", "kernel.cu"}
    # The host source has the module's name, which PyTorch changes for each version.
    assert compiled(4) == {"fill.cpp", "kernel.cu"}
    assert compiled(2) == {"fill.cpp"}
    cpp_extension.JIT_EXTENSION_VERSIONER.entries.clear()
    assert compiled(2) == set()


def test_a_name_from_atens_headers_draws_a_warning_with_the_remedy():
    def options(**more):
        switches = {"DIM": {"type": "int", "default": 3, **more}, "NDEBUG": True, "BLOCK": 8}
        pathlib.Path("flags.json").write_text(json.dumps({"switches": switches}))
        return kflags.Manifest().resolve().for_torch_load()

    with pytest.warns(UserWarning, match=r'switch DIM .* in ATen/.*"macro".*"jit_only"'):
        options()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        options(jit_only=True)
        options(macro="MY_DIM")
