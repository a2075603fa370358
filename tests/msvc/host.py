"""What the stand-ins for cl.exe and link.exe know of the system that they seem to run on.

Under wine, tests/windows/bridge.cpp starts them and names the code pages. On Linux they use its
paths and UTF-8.
"""

import os
import re
import sys

UNDER_WINE = "CONSOLE_PAGE" in os.environ
CONSOLE_PAGE = os.environ.get("CONSOLE_PAGE", "utf-8")
SYSTEM_PAGE = os.environ.get("SYSTEM_PAGE", "utf-8")
DRIVE_C = os.path.abspath(os.environ.get("WINEPREFIX", "/") + "/drive_c")


def unix_path(path):
    """Absolute, so that clang cannot take it for another file."""
    path = re.sub(r"[\\/]+", "/", path)
    if path.upper() == "NUL":
        return os.devnull
    return os.path.abspath(re.sub("(?i)^z:", "", re.sub("(?i)^c:", DRIVE_C, path)))


def shown_path(path):
    path = os.path.abspath(path)
    if not UNDER_WINE:
        return path
    path = "C:" + path[len(DRIVE_C) :] if path.startswith(DRIVE_C) else "Z:" + path
    return path.replace("/", "\\")


def say(text, stream=sys.stdout):
    stream.buffer.write((text + "\r\n").encode(CONSOLE_PAGE, "replace"))
    stream.flush()


def fail(text, stream=sys.stdout):
    say(text, stream)
    sys.exit(2)


def split(line):
    """By Microsoft's "Parsing C command-line arguments"."""

    def unquoted(match):
        return "\\" * (len(match[1]) // 2) + '"' * (len(match[1]) % 2)

    words = re.findall(r'(?:\\[\\"]|"(?:\\[\\"]|[^"])*"?|[^\s"])+', line)
    return [re.sub(r'(\\*)"', unquoted, word) for word in words]


def arguments(variable):
    """Those of the process, between those of its two variables, with response files read."""
    words = []
    before, after = (split(os.environ.get(name, "")) for name in (variable, f"_{variable}_"))
    for word in before + sys.argv[1:] + after:
        if not word.startswith("@"):
            words.append(word)
            continue
        with open(unix_path(word[1:]), "rb") as file:
            data = file.read()
        marks = {b"\xff\xfe": "utf-16", b"\xef\xbb": "utf-8-sig"}
        words += split(data.decode(marks.get(data[:2], SYSTEM_PAGE)))
    return words
