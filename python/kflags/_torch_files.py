"""Where the files for PyTorch's builds are kept."""

import hashlib
import os
import re
import tempfile
from pathlib import Path

from kflags._command import Error


def digest(*parts: object) -> str:
    """For a file's name. Hexadecimal digits cannot spell "arch"."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def root_folder() -> Path:
    """The first of the user's folders whose path is safe to give to PyTorch."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    private = f"kflags-torch-{os.getuid()}"
    for place in (f"{cache}/kflags-torch", f"{tempfile.gettempdir()}/{private}", f"/tmp/{private}"):
        if "arch" in place or not re.fullmatch(r"/[\w/.+-]+", place, re.ASCII):
            continue
        try:
            os.makedirs(place, mode=0o700, exist_ok=True)
        except OSError:
            continue
        # In a shared folder, someone else could have made it first.
        if os.lstat(place).st_uid == os.getuid() and os.access(place, os.W_OK):
            return Path(os.path.normpath(place))
    raise Error(
        "there is no folder for the generated files; set XDG_CACHE_HOME to one of yours "
        'whose path has no spaces and not the letters "arch"'
    )


def write(path: Path, content: bytes) -> None:
    """An equal file keeps its time. Other processes may be reading or writing the same file."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # The launcher reuses less if it finds a strange file beside a config header.
    with tempfile.NamedTemporaryFile(dir=root_folder(), delete=False) as new:
        new.write(content)
    os.replace(new.name, path)
