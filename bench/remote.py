#!/usr/bin/env python3
"""Times builds on a fresh machine, from a remote cache that another machine has filled."""

import argparse
import json
import shlex
import shutil
import statistics
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from rebuild import function_sizes
from servers import BUCKET, KEYS, Route, Servers
from timing import KFLAGS, print_header, print_row, run, seconds
from tools import JOBS, defines

HELPER = Path(KFLAGS).with_name("kflags-storage")


class Machine:
    """A copy of the project at a path of its own, with an empty local cache and no helper."""

    def __init__(self, manifest: Path, folder: Path, servers: Servers, route: Route) -> None:
        self.folder = folder
        self.project = folder / "project"
        self.manifest = self.project / manifest.name
        self.route = route
        ignored = shutil.ignore_patterns(".git", "kflags-out")
        shutil.copytree(manifest.parent, self.project, symlinks=True, ignore=ignored)
        (self.project / ".git").mkdir()  # The launcher finds the top of a checkout by it.
        (folder / "run").mkdir(mode=0o700)
        self.environment = KEYS | {
            "XDG_RUNTIME_DIR": str(folder / "run"),
            "AWS_ENDPOINT_URL": route.origin,
            "KFLAGS_REMOTE_CA_FILE": str(servers.certificate),
            "SSL_CERT_FILE": str(servers.certificate),
            "KFLAGS_CACHE_DIR": "",
        }
        self.compiled = 0
        self.program = Path()

    def run(self, *command: str | Path) -> str:
        return run(command, self.project, self.environment)

    def ask(self, *words: str) -> str:
        return self.run(KFLAGS, *words, "--json", "-m", self.manifest)

    def with_kflags(self, changed: dict[str, str], writes: bool) -> float:
        self.environment.setdefault("KFLAGS_REMOTE_CACHE", self.route.url("kflags"))
        self.environment["KFLAGS_REMOTE_WRITE"] = str(int(writes))

        def build() -> None:
            report = json.loads(self.ask("build", *defines(changed)))["variants"][0]
            self.compiled = len(report["compiled"])
            self.program = Path(next(iter(report["artifacts"].values()))[0])

        took = seconds(build)
        self.ask("cache")
        return took

    def with_ninja(self, launcher: str, text: str, writes: bool) -> float:
        words = launcher.replace("kflags", shlex.quote(KFLAGS))
        (self.project / "bench.ninja").write_text(f"launcher = {words}\n{text}")
        self.program = self.project / "objects/app"
        storage = f"{self.route.url('ccache')} helper={HELPER} read-only={str(not writes).lower()}"
        self.environment |= {
            "KFLAGS_CACHE_DIR": str(self.folder / "launcher"),
            "KFLAGS_REMOTE_CACHE": self.route.url("launcher"),
            "KFLAGS_REMOTE_WRITE": str(int(writes)),
            "CCACHE_DIR": str(self.folder / "ccache"),
            "CCACHE_REMOTE_STORAGE": storage,
            "SCCACHE_BUCKET": BUCKET,
            "SCCACHE_REGION": KEYS["AWS_REGION"],
            "SCCACHE_ENDPOINT": self.route.origin,
            "SCCACHE_S3_KEY_PREFIX": "sccache",
            "SCCACHE_SERVER_UDS": str(self.folder / "run/sccache"),
        }
        with ExitStack() as cleanup:
            cleanup.callback(self.ask, "cache")
            if launcher == "sccache":
                self.run("sccache", "--start-server")
                cleanup.callback(self.run, "sccache", "--stop-server")
            return seconds(lambda: self.run("ninja", "-f", "bench.ninja", JOBS))


def ninja_text(built: Machine, changed: dict[str, str]) -> str:
    """The build that kflags has done, with a -D for each switch. Its paths are relative, as sccache
    shares nothing between checkouts otherwise."""
    lines = ["rule compile", "  command = $launcher $words -c $in -o $out"]
    lines += ["rule link", "  command = nvcc $words $in -o $out"]
    units = json.loads((built.program.parent / "compile_commands.json").read_text())
    for number, unit in enumerate(units):
        source = (built.project / unit["file"]).relative_to(built.project)
        scope = ["--defines", "--target", built.program.name, "--file", str(source)]
        backend = "nvcc" if source.suffix == ".cu" else "host"
        answer = built.ask("flags", backend, *scope, "--relative-to", ".", *defines(changed))
        words = shlex.join([unit["arguments"][0], *json.loads(answer)["args"]])
        lines += [f"build objects/{number}.o: compile {source}", f"  words = {words}"]
    flags = json.loads(built.ask("show", *defines(changed)))["flags"]
    link = [word for word in flags["nvcc"] if word.startswith("-gencode")]
    link += [f"-Xcompiler={word}" for word in flags["link"]]
    objects = " ".join(f"objects/{number}.o" for number in range(len(units)))
    lines += [f"build objects/app: link {objects}", f"  words = {shlex.join(link)}", ""]
    return "\n".join(lines)


class Trial:
    def __init__(self, manifest: Path, scratch: Path, servers: Servers) -> None:
        self.manifest = manifest
        self.scratch = scratch
        self.servers = servers
        self.machines = 0
        self.ninja_texts: dict[str, str] = {}
        self.functions: dict[str, set[tuple[str, str]]] = {}

    def machine(self, route: Route) -> Machine:
        self.machines += 1
        return Machine(
            self.manifest, self.scratch / f"machine-{self.machines}", self.servers, route
        )

    def build(self, tool: str, route: Route, changed: dict[str, str], writes: bool) -> list[float]:
        """Returns the seconds, kflags's compiles, the requests and their bytes. Checks that every
        program of a variant has the same functions."""
        machine = self.machine(route)
        variant = json.dumps(changed)
        self.servers.take_traffic()
        if tool == "kflags":
            took = machine.with_kflags(changed, writes)
        else:
            took = machine.with_ninja(tool, self.ninja_texts[variant], writes)
        traffic = self.servers.take_traffic()
        if variant not in self.ninja_texts:
            self.ninja_texts[variant] = ninja_text(machine, changed)
        functions = function_sizes(machine.program)
        if functions != self.functions.setdefault(variant, functions):
            sys.exit(f"The program of {tool} differs from the first of this variant.")
        shutil.rmtree(machine.folder)
        return [took, machine.compiled, *traffic]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path, help="of a project with one target")
    parser.add_argument("flip", metavar="NAME=VALUE", help="a variant that nobody has built")
    parser.add_argument("--tools", default="kflags launch,ccache,sccache", help="to compare with")
    parser.add_argument("--repeats", type=int, default=3, help="for builds that compile nothing")
    args = parser.parse_args()
    tools = ["kflags", *filter(None, args.tools.split(","))]

    with tempfile.TemporaryDirectory() as name, closing(Servers(Path(name, "server"))) as servers:
        trial = Trial(args.manifest.resolve(), Path(name), servers)
        plain = trial.machine(servers.routes[0])
        plain.environment["KFLAGS_REMOTE_CACHE"] = ""
        cold = plain.with_kflags({}, writes=False)
        units = plain.compiled
        print(f"With no remote cache, kflags compiles {units} units in {cold:.3g} s.\n")
        print_header(["Step", "Server", "Tool", "Time", "Compiles", "Requests a unit", "kB a unit"])

        def row(step: str, tool: str, route: Route, changed: dict[str, str], repeats: int) -> None:
            runs = [trial.build(tool, route, changed, step == "Filling") for _ in range(repeats)]
            took, compiles, requests, size = map(statistics.median, zip(*runs, strict=True))
            counted = int(compiles) if tool == "kflags" else ""
            traffic = [f"{requests / units:.1f}", f"{size / units / 1000:.0f}"]
            print_row([step, route.name, tool, f"{took:.3g} s", counted, *traffic])

        # sccache's WebDAV client needs more than nginx has, and it cannot be told only to read S3.
        for tool in tools:
            if tool != "sccache":
                row("Filling", tool, servers.routes[0], {}, 1)
        servers.start_s3()
        if "sccache" in tools:
            row("Filling", "sccache", servers.routes[2], {}, 1)
        stored = Path(name, "server/files", BUCKET)
        filled = set(stored.rglob("*"))
        for step, changed in [("The same", {}), (args.flip, dict([args.flip.split("=", 1)]))]:
            for route in servers.routes:
                for tool in tools:
                    if tool == "sccache" and not route.is_s3:
                        continue
                    row(
                        step,
                        tool,
                        route,
                        changed,
                        1 if changed or tool == "sccache" else args.repeats,
                    )
                    if added := [
                        path for path in set(stored.rglob("*")) - filled if path.is_file()
                    ]:
                        servers.remove(added)


if __name__ == "__main__":
    main()
