#!/usr/bin/python3 -BS
"""Stands in for link.exe, by lld-link.

Microsoft's C library is not to be had, so programs get MinGW's. NVIDIA's static runtime needs
Microsoft's, so they get its DLL from the same toolkit.
"""

import glob
import os
import re
import subprocess
import sys

import host

MINGW = "/usr/x86_64-w64-mingw32/lib"
LIBRARIES = ("mingw32", "mingwex", "msvcrt", "kernel32")
ALIASES = ("__image_base__=__ImageBase", "__chkstk=___chkstk_ms", "_fltused=__ImageBase")

words = host.arguments("LINK")
args = []
for word in words:
    path = re.fullmatch(r"(?i)([-/](?:out|libpath|implib|def):)(.*)", word)
    if path:
        args.append(path[1] + host.unix_path(path[2]))
        args += glob.glob(glob.escape(host.unix_path(path[2] + "/../../bin")) + "/*/cudart64_*.dll")
    elif re.fullmatch(r"(?i)cudart(_static)?\.lib|cudadevrt\.lib", word):
        continue
    else:
        args.append(host.unix_path(word) if os.path.isfile(host.unix_path(word)) else word)

if words[0].lower() == "/lib":
    args = ["lld-link", "/lib", *args[1:]]
else:
    start = "dllcrt2.o" if "/dll" in words else "crt2.o"
    args += [f"{MINGW}/{start}", *(f"{MINGW}/lib{name}.a" for name in LIBRARIES)]
    args += glob.glob("/usr/lib/gcc/x86_64-w64-mingw32/*-posix/libgcc.a")
    args += ["/alternatename:" + pair for pair in ALIASES]
    args = ["lld-link", "-lldmingw", "/nodefaultlib", *args]
result = subprocess.run(args, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
for line in result.stdout.splitlines():
    host.say(line)
sys.exit(result.returncode)
