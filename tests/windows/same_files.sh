#!/usr/bin/env bash
# Arguments: kflags for Linux, then the command that runs kflags.exe.
set -euo pipefail
export LC_ALL=C.UTF-8
linux=$1
shift
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
mkdir "$scratch/プロジェクト é"
cp "$(dirname "$0")/values.json" "$scratch/プロジェクト é/flags.json"
cd "$scratch/プロジェクト é"

values=(-c other -D 'TEXT=naïve "日本語" 😀 \ %PATH% ^&' -D SINGLE=16777217)
"$linux" generate "${values[@]}" --out linux
"$@" generate "${values[@]}" --out windows
for file in values_config.h values_config.switches values_jit.h resolved.json nvrtc.txt opencl.txt; do
  cmp "linux/$file" "windows/$file"
done
