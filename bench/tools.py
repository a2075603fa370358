"""The tools that are compared. Each builds one manifest's executable with the same options."""

import json
import os
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple, Protocol

from timing import KFLAGS, run

JOBS = f"-j{len(os.sched_getaffinity(0)) + 1}"  # As many as kflags takes.


class Tool(Protocol):
    name: str
    program: Path
    cache: Path
    objects: Path

    def configure(self, changed: dict[str, str]) -> None:
        """Not timed."""

    def build(self) -> None: ...

    def close(self) -> None: ...


def defines(changed: dict[str, str]) -> list[str]:
    return [f"-D{name}={value}" for name, value in changed.items()]


class Kflags:
    """Edits a copy of the manifest, so that every step is in one folder, as it is for Ninja."""

    name = "kflags"

    def __init__(self, manifest: Path, scratch: Path) -> None:
        self.original = manifest
        self.manifest = manifest.with_name("bench-" + manifest.name)
        self.out = scratch / "kflags"
        self.content = json.loads(manifest.read_text())
        self.program = self.out / "bench" / next(iter(self.content["targets"]))
        self.cache = self.out / ".cache"
        self.objects = self.program.parent
        self.compiled: list[str] = []

    def configure(self, changed: dict[str, str]) -> None:
        command = [KFLAGS, "show", "--json", "-m", str(self.original), *defines(changed)]
        switches = json.loads(run(command, self.manifest.parent))["switches"]
        config = {
            "extends": self.content.get("default_config", "default"),
            "set": {name: switches[name]["value"] for name in changed},
        }
        configs = self.content.get("configs", {}) | {"bench": config}
        self.manifest.write_text(json.dumps(self.content | {"configs": configs}))

    def build(self) -> None:
        command = [KFLAGS, "build", "--json", "-c", "bench", "-m", str(self.manifest)]
        report = run([*command, "--out", self.out], self.manifest.parent, {"KFLAGS_CACHE_DIR": ""})
        self.compiled = json.loads(report)["variants"][0]["compiled"]

    def close(self) -> None:
        self.manifest.unlink(missing_ok=True)


def quoted(words: list[str]) -> str:
    return " ".join(f"[==[{word}]==]" for word in words)


def device_link(option: str) -> str:
    return f"$<DEVICE_LINK:{option.replace(',', '$<COMMA>')}>"


class Unit(NamedTuple):
    source: str
    language: str  # As CMake calls it.
    compiler: str
    options: list[str]


class OtherSystem:
    """A build with a -D for each switch. It takes its sources from kflags's first build."""

    def __init__(self, kflags: Kflags, scratch: Path, launcher: str = "") -> None:
        self.name = launcher or type(self).__name__
        self.kflags = kflags
        self.launcher = [KFLAGS, "launch"] if launcher == "kflags launch" else launcher.split()
        self.folder = scratch / f"{type(self).__name__}-{launcher}".replace(" ", "-")
        self.objects = self.folder / "build"
        self.program = self.objects / "app"
        self.cache = self.folder / "cache"
        self.environment = {
            "KFLAGS_CACHE_DIR": str(self.cache),
            "CCACHE_DIR": str(self.cache),
            "SCCACHE_DIR": str(self.cache),
            "SCCACHE_SERVER_UDS": str(self.folder / "socket"),
            "SCCACHE_IDLE_TIMEOUT": "0",
        }
        self.cache.mkdir(parents=True)
        if launcher == "sccache":
            run([launcher, "--start-server"], self.folder, self.environment)

    def ask(self, *words: str) -> str:
        return run([KFLAGS, *words, "--json", "-m", self.kflags.original], self.folder)

    def units(self, changed: dict[str, str]) -> list[Unit]:
        units = []
        for unit in json.loads((self.kflags.objects / "compile_commands.json").read_text()):
            cuda = unit["file"].endswith(".cu")
            scope = ["--defines", "--target", self.kflags.program.name, "--file", unit["file"]]
            answer = self.ask("flags", "nvcc" if cuda else "host", *scope, *defines(changed))
            language = "CUDA" if cuda else "CXX"
            options = json.loads(answer)["args"]
            units.append(Unit(unit["file"], language, unit["arguments"][0], options))
        return units

    def close(self) -> None:
        if self.name == "sccache":
            run([self.name, "--stop-server"], self.folder, self.environment)


class Ninja(OtherSystem):
    """CMake and Ninja."""

    def configure(self, changed: dict[str, str]) -> None:
        units = self.units(changed)
        shown = json.loads(self.ask("show", *defines(changed)))
        lines = ["cmake_minimum_required(VERSION 3.22)", "project(bench CXX CUDA)"]
        lines += [
            f"set_property(SOURCE {quoted([unit.source])} "
            f"PROPERTY COMPILE_OPTIONS {quoted(unit.options)})"
            for unit in units
        ]
        runtime = "cudart" if shown["options"]["cudart"]["value"] == "shared" else "cudart_static"
        lines += [
            f"add_executable(app {quoted([unit.source for unit in units])})",
            "set_target_properties(app PROPERTIES LINKER_LANGUAGE CXX CUDA_RUNTIME_LIBRARY None)",
            "find_package(CUDAToolkit REQUIRED)",
            f"target_link_libraries(app CUDA::{runtime} {quoted(shown['flags']['link'])})",
        ]
        if shown["options"].get("rdc", {}).get("value"):
            codes = [word for word in shown["flags"]["nvcc"] if word.startswith("-gencode")]
            lines += [
                "set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)",
                f"target_link_options(app PRIVATE {quoted([device_link(word) for word in codes])})",
            ]
        self.run_cmake(lines, units)

    def run_cmake(self, lines: list[str], units: list[Unit]) -> None:
        (self.folder / "CMakeLists.txt").write_text("\n".join(lines))
        command = ["cmake", "-G", "Ninja", "-B", "build", "-DCMAKE_CUDA_ARCHITECTURES=OFF"]
        for language, compiler in {unit.language: unit.compiler for unit in units}.items():
            command.append(f"-DCMAKE_{language}_COMPILER={compiler}")
            command.append(f"-DCMAKE_{language}_COMPILER_LAUNCHER={';'.join(self.launcher)}")
        run(command, self.folder, self.environment)

    def build(self) -> None:
        run(["ninja", "-C", "build", JOBS], self.folder, self.environment)

    def command_for(self, source: str) -> tuple[list[str], Path]:
        """The command that compiles the source, and the folder that it runs in."""
        wanted = str(self.kflags.original.parent / source)
        units = json.loads(run(["ninja", "-t", "compdb"], self.objects))
        command = next(unit["command"] for unit in units if unit["file"] == wanted)
        return shlex.split(command), self.objects

    def forget(self, sources: list[str]) -> None:
        """The next build compiles these and links, which is the least that any tool must do."""
        wanted = {self.kflags.original.parent / source for source in sources}
        for unit in json.loads(run(["ninja", "-t", "compdb"], self.objects)):
            if Path(unit["file"]) in wanted:
                (self.objects / unit["output"]).unlink()


class KflagsTarget(Ninja):
    """CMake and Ninja, with the manifest and the launcher that kflags_target sets."""

    def __init__(self, kflags: Kflags, scratch: Path) -> None:
        super().__init__(kflags, scratch / "target")
        self.name = "kflags_target"

    def configure(self, changed: dict[str, str]) -> None:
        units = self.units(changed)
        module = Path(__file__).resolve().parent.parent / "integrations/cmake/kflags.cmake"
        values = [f"{name}={value}" for name, value in changed.items()]
        lines = [
            "cmake_minimum_required(VERSION 3.22)",
            "project(bench CXX CUDA)",
            "add_executable(kflags::kflags IMPORTED GLOBAL)",
            f"set_property(TARGET kflags::kflags PROPERTY IMPORTED_LOCATION {quoted([KFLAGS])})",
            f"include({quoted([str(module)])})",
            f"add_executable(app {quoted([unit.source for unit in units])})",
            f"kflags_target(app MANIFEST {quoted([str(self.kflags.original), 'SET', *values])})",
            "target_compile_options(app BEFORE PRIVATE -O2)",
        ]
        self.run_cmake(lines, units)


class Make(OtherSystem):
    """A plain Makefile, on which every object depends."""

    def configure(self, changed: dict[str, str]) -> None:
        self.planned = self.units(changed)
        objects = " ".join(f"build/{number}.o" for number in range(len(self.planned)))
        lines = [f"build/app: {objects}", "\tnvcc $^ -o $@", "-include $(wildcard build/*.d)"]
        for number, unit in enumerate(self.planned):
            command = shlex.join(self.command(number)).replace("$", "$$")
            lines += [f"build/{number}.o: {unit.source} Makefile", f"\t{command}"]
        self.objects.mkdir(exist_ok=True)
        (self.folder / "Makefile").write_text("\n".join(lines) + "\n")

    def command(self, number: int) -> list[str]:
        unit = self.planned[number]
        job = ["-MMD", "-MP", "-c", unit.source, "-o", f"build/{number}.o"]
        return [*self.launcher, unit.compiler, *unit.options, *job]

    def command_for(self, source: str) -> tuple[list[str], Path]:
        sources = [unit.source for unit in self.planned]
        return self.command(sources.index(str(self.kflags.original.parent / source))), self.folder

    def build(self) -> None:
        run(["make", JOBS], self.folder, self.environment)

    def forget(self, sources: list[str]) -> None:
        wanted = {self.kflags.original.parent / source for source in sources}
        for number, unit in enumerate(self.planned):
            if Path(unit.source) in wanted:
                (self.objects / f"{number}.o").unlink()


def installed(launchers: list[str]) -> list[str]:
    for launcher in launchers:
        if not shutil.which(launcher):
            print(f"{launcher} is not installed, so it is left out")
    return [launcher for launcher in launchers if shutil.which(launcher)]
