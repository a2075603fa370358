"""The installed package, with the real PyOpenCL and Kernel Tuner. scripts/test-python runs this."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import sys

import kernel_tuner.searchspace
import kflags
import numpy
import pyopencl
import pytest

ROOT = pathlib.Path(__file__).parent.parent
CONVOLUTION = ROOT / "kernels/convolution"
MANIFEST = {
    "switches": {
        "BLOCK": {"type": "int", "default": 8, "values": [16, 4, 8]},
        "TWICE": False,
        "EXTRA": {"type": "int", "default": 1, "min": 1, "max": 2, "when": "TWICE"},
        "MODE": {"type": "enum", "values": ["ADD", "SUBTRACT"], "default": "ADD"},
        "GAIN": {"type": "float", "default": 0.1},
        "LABEL": "a",
        "LANES": {"type": "int", "expr": "BLOCK * (TWICE ? 2 : 1)"},
    },
    "constraints": ["LANES <= 16"],
    "configs": {"half-gain": {"set": {"GAIN": 0.5}}},
    "rules": [{"when": "GAIN > 1", "options": {"fast_math": True}}],
}
KERNEL = """
__kernel void fill(__global int* out) {
  int mark = get_local_size(0) == LANES ? BLOCK : -1;
#ifdef TWICE
  mark += 100 * EXTRA;
#endif
  out[get_global_id(0)] = MODE == MODE_ADD ? mark : -mark;
}
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "flags.json").write_text(json.dumps(MANIFEST))
    return tmp_path


def command(folder, *words):
    return subprocess.check_output([kflags.executable(), *words], cwd=folder, text=True)


def test_the_wheel_holds_the_executable_and_the_cmake_package():
    assert kflags.executable() == pathlib.Path(sys.prefix, "bin/kflags").resolve()
    assert kflags.executable().read_bytes().startswith(b"\x7fELF")
    helper = subprocess.run([f"{sys.prefix}/bin/kflags-storage"], capture_output=True, text=True)
    assert "kflags cache check" in helper.stderr
    assert os.path.isfile(f"{sys.prefix}/share/cmake/kflags/kflagsConfig.cmake")
    assert (pathlib.Path(kflags.__file__).parent / "py.typed").is_file()


def test_the_wheel_builds_an_example(tmp_path):
    example = shutil.copytree(ROOT / "kernels/ptx_define", tmp_path / "example")
    command(example, "build", "-c", "shadows")
    assert "0f3E800000" in (example / "kflags-out/shadows/shade.ptx").read_text()


def test_values_and_options_are_those_of_the_command_line(folder):
    values = kflags.Manifest(folder, "half-gain", options={"arch": 80}).resolve(TWICE=True)
    assert (values["LANES"], values["GAIN"], values["TWICE"]) == (16, 0.5, True)
    words = ["-c", "half-gain", "-DTWICE", "--option=arch=80"]
    assert values.nvrtc_options == command(folder, "flags", "nvrtc", *words).splitlines()
    assert set(values.nvrtc_options) - set(values.cupy_options) == {"-arch=sm_80"}
    plain = kflags.Manifest(folder).resolve()
    assert "EXTRA" not in plain
    assert plain.key == kflags.Manifest(folder).resolve(BLOCK=numpy.int64(8)).key != values.key


def test_the_key_covers_what_the_environment_adds(tmp_path, monkeypatch):
    manifest = {
        "switches": {"N": 1},
        "options": {"opencl": ["${env:CLOPT}"]},
        "rules": [{"files": "*.cl", "options": {"fast_math": True}}],
    }
    (tmp_path / "flags.json").write_text(json.dumps(manifest))
    resolved = []
    for option in ("-cl-mad-enable", "-w"):
        monkeypatch.setenv("CLOPT", option)
        resolved.append(kflags.Manifest(tmp_path).resolve())
    assert resolved[0].key != resolved[1].key
    assert "-cl-mad-enable" in resolved[0].opencl_options


def test_options_never_belong_to_other_values(folder):
    values = kflags.Manifest(folder).resolve()
    (folder / "flags.json").write_text('{"switches": {"BLOCK": 4}}')
    with pytest.raises(kflags.Error, match="has changed"):
        _ = values.nvrtc_options


def test_a_bad_value_raises_with_its_cause(folder):
    with pytest.raises(kflags.Error, match="does not hold: LANES <= 16"):
        kflags.Manifest(folder).resolve(BLOCK=16, TWICE=True)
    with pytest.raises(kflags.Error, match="did you mean 'BLOCK'"):
        kflags.Manifest(folder).space("BLOK")
    with pytest.raises(kflags.Error, match="CuPy always"):
        _ = kflags.Manifest(folder, options={"ftz": False}).resolve().cupy_options


def test_pyopencl_gets_each_value_bit_for_bit(folder):
    label = 'it\'s "a b"\\ \N{SNOWMAN}'
    values = kflags.Manifest(folder).resolve({"LABEL": label}, GAIN=1 / 3)
    source = """__constant char label[] = LABEL;
        __kernel void probe(__global char* out) {
          *(__global float*)out = GAIN;
          for (int i = 0; i < sizeof label; ++i) out[4 + i] = label[i];
        }"""
    context = pyopencl.create_some_context(interactive=False)
    queue = pyopencl.CommandQueue(context)
    expected = numpy.float32(1 / 3).tobytes() + label.encode() + b"\0"
    for text in (source, values.opencl_preamble + source):
        out = numpy.zeros(len(expected), numpy.uint8)
        buffer = pyopencl.Buffer(context, pyopencl.mem_flags.WRITE_ONLY, out.size)
        program = pyopencl.Program(context, text).build(values.opencl_options)
        program.probe(queue, (1,), None, buffer)
        pyopencl.enqueue_copy(queue, out, buffer)
        assert out.tobytes() == expected
    with pytest.raises(pyopencl.Error, match="BLOCK is 8 in the manifest"):
        pyopencl.Program(context, text).build([*values.opencl_options, "-DBLOCK=3"])


@pytest.mark.parametrize("words", [["BLOCK_X", "BLOCK_Y", "BLOCK_Z", "RADIUS", "REAL"], ["RADIUS"]])
def test_kernel_tuner_counts_the_space_that_sweep_lists(words):
    space = kflags.Manifest(CONVOLUTION).space(*words)
    theirs = kernel_tuner.searchspace.Searchspace(space.tune_params, space.restrictions, 1024)
    listed = command(CONVOLUTION, "sweep", "--list", *words).splitlines()
    assert theirs.size == len(space) == len(listed)
    rows = (zip(words, row, strict=True) for row in theirs.list)
    assert {" ".join(f"{name}={value}" for name, value in row) for row in rows} == set(listed)


def tune(space, **options):
    out = numpy.zeros(64, numpy.int32)
    return space.tune_kernel(
        "fill", KERNEL, 64, [out], lang="OpenCL", block_size_names=["LANES"], quiet=True, **options
    )[0]


def test_kernel_tuner_runs_each_combination_with_its_derived_values(folder):
    space = kflags.Manifest(folder, "half-gain", values={"MODE": "SUBTRACT"}).space(
        "BLOCK", "TWICE", "EXTRA"
    )
    marks = []

    def record(_answer, outputs, atol):
        marks.append(set(outputs[0].tolist()))
        return True

    results = tune(
        space,
        answer=[numpy.zeros(64, numpy.int32)],
        verify=record,
        metrics={"lanes": lambda params: space.resolve(params)["LANES"] + params["EXTRA"]},
    )
    assert {-mark for (mark,) in marks} == {4, 8, 16, 104, 108, 204, 208}
    assert len(results) == len(space)

    best = space.winner(results, "lanes", maximize=True)
    assert best == {
        "extends": ["half-gain"],
        "set": {"MODE": "SUBTRACT", "BLOCK": 8, "TWICE": True, "EXTRA": 2},
    }
    (folder / "flags.json").write_text(
        json.dumps(MANIFEST | {"configs": MANIFEST["configs"] | {"best": best}})
    )
    assert kflags.Manifest(folder, "best").resolve()["LANES"] == 16


def test_a_winner_has_the_options_that_it_was_measured_with(folder):
    options = {"ftz": True, "opencl": "-w", "optimize": 3, "debug": "null"}
    space = kflags.Manifest(folder, options=options).space("BLOCK=4")
    best = space.winner([{"BLOCK": 4, "time": 1.0}])
    assert best["options"] == {"ftz": True, "opencl": ["-w"], "optimize": 3, "debug": None}


def test_its_strategies_stay_within_the_space(folder):
    space = kflags.Manifest(folder).space("BLOCK", "TWICE", "MODE")
    options = {"popsize": 4, "max_fevals": 5}
    results = tune(space, strategy="genetic_algorithm", strategy_options=options)
    assert space.winner(results)["set"] in list(space)


def test_a_switch_that_decides_an_option_is_refused(folder):
    with pytest.raises(kflags.Error, match="decides an option"):
        tune(kflags.Manifest(folder).space("GAIN=1,2"))


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs/python.md").read_text().split("## PyTorch extensions")[0]
    manifest, *programs = re.findall(r"```(?:json|python)\n(.*?)```", page, re.DOTALL)
    (tmp_path / "flags.json").write_text(manifest)
    monkeypatch.chdir(tmp_path)
    exec("".join(programs), {})
    best = json.loads(capsys.readouterr().out.splitlines()[-1])["best"]
    assert best["set"] in list(kflags.Manifest().space("BLOCK", "PER_THREAD=2,4"))


def test_cupy_compiles_with_the_options_and_the_preamble(folder):
    cupy = pytest.importorskip("cupy", reason="this test needs CuPy and an NVIDIA GPU")
    manifest = kflags.Manifest(folder, options={"arch": 80, "ftz": True, "std": 20})
    values = manifest.resolve(TWICE=True, GAIN=1 / 3)
    source = """extern "C" __global__ void probe(float* out) {
        out[0] *= GAIN, out[1] = kflags::kLanes, out[2] = __cplusplus / 100;
    }"""
    out = cupy.ones(3, cupy.float32)
    kernel = cupy.RawKernel(values.nvrtc_preamble + source, "probe", options=values.cupy_options)
    kernel((1,), (1,), (out,))
    assert out.get().tolist() == [numpy.float32(1 / 3), 16, 2020]
