#!/usr/bin/python3 -BS
"""Stands in for the tasks of Visual Studio's C++ targets and of NVIDIA's, for tests/data/msbuild.

Its argument is a file of lines `name=value`. With WINDOWS_CUDA set, it runs that toolkit's nvcc.exe
under wine; otherwise Linux's nvcc, whose objects cannot be linked with the others.
"""

import json
import os
import re
import subprocess
import sys

import host

HERE = os.path.dirname(os.path.realpath(__file__))
WINDOWS_CUDA = os.environ.get("WINDOWS_CUDA")
RUNTIMES = {"": "/MT", "Debug": "/MTd", "DLL": "/MD", "DebugDLL": "/MDd"}

with open(sys.argv[1], encoding="utf-8") as file:
    item = dict(line.rstrip("\n").partition("=")[::2] for line in file)


def listed(name, prefix=""):
    return [prefix + value.strip() for value in item.get(name, "").split(";") if value.strip()]


def runtime():
    return RUNTIMES[item["RuntimeLibrary"].removeprefix("MultiThreaded")]


def run(command, must_work=True):
    """Returns the headers that it lists."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    text = result.stdout.decode(errors="replace").replace("\r", "")
    note = r"(?m)^Note: including file: +(.*)\n"
    if must_work:
        print(re.sub(note, "", text), end="")
        if result.returncode != 0:
            sys.exit(1)
    return re.findall(note, text)


def update(output, verb, command, make):
    """Calls `make`, which returns what it read, if one of those files or the command changed."""

    def state(paths):
        return [command, {path: os.path.exists(path) and os.stat(path).st_mtime for path in paths}]

    log = item["Log"]
    if os.path.exists(output) and os.path.exists(log):
        with open(log) as file:
            last = json.load(file)
        if last == state(last[1]):
            return
    print(verb, item.get("Source", output), flush=True)
    os.makedirs(os.path.dirname(output), exist_ok=True)
    paths = make()
    with open(log, "w") as file:
        json.dump(state(paths), file)


def cl_compile():
    source, output = host.unix_path(item["Source"]), host.unix_path(item["Output"])
    command = [HERE + "/cl.py", "/nologo", "/c", "/showIncludes", runtime(), "/Fo" + output]
    command += listed("AdditionalIncludeDirectories", "/I") + listed(
        "PreprocessorDefinitions", "/D"
    )
    use = {"Create": "/Yc", "Use": "/Yu"}.get(item["PrecompiledHeader"])
    precompiled = [host.unix_path(item["PrecompiledHeaderOutputFile"])] if use else []
    command += [use + item["PrecompiledHeaderFile"], "/Fp" + precompiled[0]] if use else []
    command += listed("ForcedIncludeFiles", "/FI") + host.split(item["AdditionalOptions"])
    update(output, "compiled", command, lambda: [source, *precompiled, *run(command + [source])])


def cuda_compile():
    """With the habits that lose definitions.

    Like CUDA 10, it drops Defines for PTX. Its scan for headers is a run of cl.exe that gets
    neither forced headers nor options files, and whose failure goes unnoticed.
    """
    source, output = host.unix_path(item["Source"]), host.unix_path(item["Output"])
    scan = [HERE + "/cl.py", "/nologo", "/E", "/showIncludes", "/TP", "/D__CUDACC__", source]
    scan += listed("Defines", "/D") + listed("Scanned", "/I")
    nvcc = f"{WINDOWS_CUDA}/bin/nvcc.exe"
    virtual = item["CodeGeneration"].split(",")[0]
    command = [HERE + "/../wine/run.sh", nvcc] if WINDOWS_CUDA else ["nvcc"]
    command += [f"-gencode=arch={virtual},code={virtual}", "-maxrregcount=" + item["MaxRegCount"]]
    command += listed("Include", "-I") + ["--" + item["NvccCompilation"]]
    command += host.split(item["AdditionalOptions"])
    command += listed("Defines", "-D") if item["NvccCompilation"] != "ptx" else []
    command += ["-Xcompiler", "/EHsc " + runtime()] if WINDOWS_CUDA else []

    def make():
        drive = "Z:" if WINDOWS_CUDA else ""
        run(command + ["-o", drive + output, drive + source])
        return [source, *run(scan, must_work=False)]

    update(output, "compiled", command + scan, make)


def link():
    output, inputs = host.unix_path(item["Output"]), list(map(host.unix_path, listed("Inputs")))
    command = [HERE + "/link.py", *(["/lib"] if output.endswith(".lib") else []), "/out:" + output]
    command += inputs if output.endswith(".lib") else [*inputs, f"/libpath:{WINDOWS_CUDA}/lib/x64"]
    if WINDOWS_CUDA:
        update(output, "linked", command, lambda: run(command) + inputs)


{"CL": cl_compile, "Cuda": cuda_compile, "Link": link}[item["Task"]]()
