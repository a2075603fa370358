#!/usr/bin/python3 -BS
"""Stands in for cl.exe. clang does the work, but these rules are those of Microsoft's reference.

/FI            Acts as `#include "file"` in the source, so the current folder is not searched.
/D             Defines no function-like macro.
/Zi            Puts debug information in vc140.pdb, which one process at a time can write.
/M[DT]         The last one counts, with a warning.
/Zc:preprocessor  Sets _MSVC_TRADITIONAL to 0.
C1189          #error ends the preprocessing.
C1091          A literal of C++ has at most 65,535 bytes, as in Visual Studio 2019.

It also prints what cl.exe is seen to print: the source's name, CRLF, and full paths in a code page.
If the current folder has a cl.log, it adds its arguments there, one a line.
"""

import fcntl
import os
import re
import subprocess
import sys

import host

WITH_VALUE = "FI|Fo|Fi|Fp|Fe|Tp|Tc|I|D|U"
HERE = os.path.dirname(os.path.realpath(__file__))
CLANG_MACROS = "__clang__ __clang_major__ __clang_minor__ __llvm__ __SIZEOF_INT128__".split()


class Command:
    def __init__(self, words):
        self.values = {name: [] for name in WITH_VALUE.split("|")}
        self.flags, self.sources, self.for_linker = [], [], []
        words = iter(words)
        for word in words:
            match = re.fullmatch(f"[-/]({WITH_VALUE})(.*)", word, re.S)
            if word[1:] == "link":
                self.for_linker = list(words)
            elif word[0] not in "-/" or os.path.isfile(word):
                self.sources.append(word)
            elif match:
                self.values[match[1]].append(match[2] or next(words))
            else:
                self.flags.append(word[1:])
        self.sources += self.values["Tp"] + self.values["Tc"]
        self.stream = sys.stderr if self.has("E|EP") else sys.stdout

    def all(self, pattern):
        return [flag for flag in self.flags if re.fullmatch(pattern, flag)]

    def has(self, pattern):
        return bool(self.all(pattern))

    def last(self, pattern, default):
        found = self.all(pattern)
        for earlier, later in zip(found, found[1:], strict=False):
            if earlier != later:
                warning = f"warning D9025 : overriding '/{earlier}' with '/{later}'"
                host.say("cl : Command line " + warning, sys.stderr)
        return found[-1] if found else default

    def output(self, option, source, extension):
        name = os.path.splitext(os.path.basename(source))[0] + extension
        path = host.unix_path((self.values[option] or [name])[-1])
        return os.path.join(path, name) if os.path.isdir(path) else path


def find_header(name, source, folders, command):
    for folder in [os.path.dirname(source), *folders]:
        is_absolute = re.match(r"[\\/]|.:", name)
        path = host.unix_path(name if is_absolute else f"{folder}/{name}")
        if os.path.isfile(path):
            return path
    error = f"Cannot open include file: '{name}': No such file or directory"
    host.fail(f"{host.shown_path(source)}: fatal error C1083: {error}", command.stream)


def clang_command(command, source):
    named = command.values["I"] + list(filter(None, os.environ.get("INCLUDE", "").split(";")))
    folders = [host.unix_path(folder) for folder in named] + [HERE + "/include"]
    is_c = command.values["Tc"] or command.has("TC") or source.endswith(".c")
    is_c = is_c and not command.values["Tp"] and not command.has("TP")
    is_stub = source.endswith(".cudafe1.cpp")
    is_traditional = command.last("Zc:preprocessor-?", "-").endswith("-")
    args = ["clang", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "-fmsc-version=1929"]
    args += ["/X", "/GS-", "/GR-", "/Zl", "/Zc:threadSafeInit-"]
    args += ["-Wno-everything", "/TC" if is_c else "/TP"]
    args += [] if is_c else ["-Werror=overlength-strings"]
    args += ["/" + command.last("M[DT]d?", "MT"), f"/D_MSVC_TRADITIONAL={int(is_traditional)}"]
    args += ["/U" + name for name in CLANG_MACROS]
    # cl.exe keeps unused data that has a section, as that which registers the device code does.
    args += ["-Xclang", "-Dallocate(x)=allocate(x)) __attribute__((used)) __declspec("] * is_stub
    args += ["/" + flag for flag in command.all(r"std:.*|O[d12x]|Z7|EP|d1PP|Brepro|arch:.*")]
    for text in command.values["D"]:
        text = re.sub(r'(?<==")[CZ]:[^"]*', lambda path: host.unix_path(path[0]), text)
        args += [] if re.match(r"\w*\(", text) else ["/D" + text]
    args += ["/U" + name for name in command.values["U"]]
    args += ["/I" + folder for folder in folders]
    args += ["/FI" + find_header(name, source, folders, command) for name in command.values["FI"]]
    for flag in command.all("Y[cu].+"):
        args += [f"/{flag[:2]}{find_header(flag[2:], source, folders, command)}"]
        args += ["/Fp" + command.output("Fp", flag[2:], ".pch")]
    return args + ["/showIncludes"] * command.has("showIncludes")


def with_shown_paths(text, page):
    def marker(match):
        name = match[2].decode("unicode_escape").encode("latin-1").decode()
        path = host.shown_path(name).replace("\\", "\\\\")
        return match[1] + f'"{path}"'.encode(page, "replace")

    text = re.sub(rb'(?m)^#line \d+ "<.*\n', b"", text)
    text = re.sub(rb'(?m)^(#line \d+ )"(.*)"$', marker, text)
    return text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def lock_database(command):
    database = open("vc140.pdb", "w")
    try:
        fcntl.flock(database, fcntl.LOCK_EX | (0 if command.has("FS") else fcntl.LOCK_NB))
    except OSError:
        host.fail("fatal error C1041: cannot open program database 'vc140.pdb'")
    return database


def translate(command, source):
    """Returns the object, if it makes one."""
    host.say(os.path.basename(source), command.stream)
    args = clang_command(command, source)
    preprocesses = command.has("E|EP|P")
    output = None if preprocesses else command.output("Fo", source, ".obj")
    if preprocesses:
        args += ["/E", "-Xclang", "-fuse-line-directives"]
    else:
        args += ["/c", "/Fo" + output]
        command.database = command.has("Z[iI]") and lock_database(command)  # Held until the end.
    result = subprocess.run(args + ["--", source], capture_output=True)
    messages = result.stderr if preprocesses else result.stdout + result.stderr
    for line in messages.decode(errors="replace").splitlines():
        note = re.fullmatch("(Note: including file: +)(.*)", line)
        host.say(note[1] + host.shown_path(note[2]) if note else line, command.stream)
        if preprocesses and "error: " in line:
            break
    if preprocesses:
        is_utf8 = command.has("utf-8|source-charset:utf-8")
        text = with_shown_paths(result.stdout, "utf-8" if is_utf8 else host.SYSTEM_PAGE)
        with open(command.output("Fi", source, ".i") if command.has("P") else 1, "wb") as file:
            file.write(text)
    if result.returncode != 0:
        sys.exit(2)
    return output


def main():
    words = host.arguments("CL")
    if os.path.exists("cl.log"):
        with open("cl.log", "a") as log:
            log.write("\n".join(words) + "\n\n")
    command = Command(words)
    if not command.has("nologo"):
        host.say("A stand-in for the C/C++ Optimizing Compiler Version 19.29 for x64", sys.stderr)
    inputs = []
    for path in command.sources:
        is_linked = path.endswith((".obj", ".lib", ".res"))
        inputs.append(path if is_linked else translate(command, host.unix_path(path)))
    if inputs and not command.has("c|E|EP|P"):
        program = command.output("Fe", inputs[0], ".exe")
        linker = HERE + "/link.py"
        os.execv(linker, [linker, "/out:" + program, *inputs, *command.for_linker])


main()
