"""The tools that are compared. Each builds one manifest's executable with the same options."""

import json
import shutil
from pathlib import Path
from typing import Protocol

from timing import KFLAGS, run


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


class Ninja:
    """CMake and Ninja, with a -D for each switch. Takes its sources from kflags's first build."""

    def __init__(self, kflags: Kflags, scratch: Path, launcher: str = "") -> None:
        self.name = launcher or "Ninja"
        self.kflags = kflags
        self.launcher = launcher
        self.folder = scratch / self.name
        self.objects = self.folder / "build"
        self.program = self.objects / "app"
        self.cache = self.folder / "cache"
        self.environment = {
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

    def configure(self, changed: dict[str, str]) -> None:
        units = json.loads((self.kflags.program.parent / "compile_commands.json").read_text())
        shown = json.loads(self.ask("show", *defines(changed)))
        lines = ["cmake_minimum_required(VERSION 3.22)", "project(bench CXX CUDA)"]
        compilers = {}
        for unit in units:
            cuda = unit["file"].endswith(".cu")
            compilers["CUDA" if cuda else "CXX"] = unit["arguments"][0]
            scope = ["--defines", "--file", unit["file"], *defines(changed)]
            options = json.loads(self.ask("flags", "nvcc" if cuda else "host", *scope))["args"]
            lines.append(
                f"set_property(SOURCE {quoted([unit['file']])} "
                f"PROPERTY COMPILE_OPTIONS {quoted(options)})"
            )
        runtime = "cudart" if shown["options"]["cudart"]["value"] == "shared" else "cudart_static"
        lines += [
            f"add_executable(app {quoted([unit['file'] for unit in units])})",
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
        (self.folder / "CMakeLists.txt").write_text("\n".join(lines))
        command = ["cmake", "-G", "Ninja", "-B", "build", "-DCMAKE_CUDA_ARCHITECTURES=OFF"]
        for language, compiler in compilers.items():
            command.append(f"-DCMAKE_{language}_COMPILER={compiler}")
            command.append(f"-DCMAKE_{language}_COMPILER_LAUNCHER={self.launcher}")
        run(command, self.folder, self.environment)

    def build(self) -> None:
        run(["ninja", "-C", "build"], self.folder, self.environment)

    def forget(self, sources: list[str]) -> None:
        """The next build compiles these and links, which is the least that any tool must do."""
        wanted = {self.kflags.original.parent / source for source in sources}
        for unit in json.loads(run(["ninja", "-t", "compdb"], self.objects)):
            if Path(unit["file"]) in wanted:
                (self.objects / unit["output"]).unlink()

    def close(self) -> None:
        if self.launcher == "sccache":
            run([self.launcher, "--stop-server"], self.folder, self.environment)


def installed(launchers: list[str]) -> list[str]:
    for launcher in launchers:
        if not shutil.which(launcher):
            print(f"{launcher} is not installed, so it is left out")
    return [launcher for launcher in launchers if shutil.which(launcher)]
