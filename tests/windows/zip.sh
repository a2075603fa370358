#!/usr/bin/env bash
# Runs in the build folder. Arguments: the command that runs a Windows program.
set -euo pipefail
rm -rf packages
cpack
cd packages
cmake -E tar xf kflags-*-win64.zip
cd kflags-*-win64
"$@" bin/kflags.exe --version | grep '^kflags [0-9]'
grep '^\.SS kflags build' share/man/man1/kflags.1
ls share/kflags/{flags.schema.json,msbuild/kflags.targets} share/doc/kflags/LICENSE \
  share/cmake/kflags/{kflags,kflagsConfig}.cmake share/bash-completion/completions/kflags
