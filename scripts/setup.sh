# shellcheck shell=bash
# Shared by demo, test and lint: installs what is missing on Debian or Ubuntu, and builds kflags.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2

say() { printf '\n==> %s\n' "$*" >&2; }

install_packages() {
  local missing=() package sudo=()
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian or Ubuntu, so nothing is installed. kflags needs: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Puts nvcc on PATH: the installed one, or else one from conda-forge, kept in .cuda/.
provide_nvcc() {
  local folder conda
  for folder in "$PWD/.cuda" /usr/local/cuda; do
    if ! command -v nvcc >/dev/null && [[ -x $folder/bin/nvcc ]]; then export PATH=$folder/bin:$PATH; fi
  done
  command -v nvcc >/dev/null && return
  conda=$(command -v micromamba || command -v conda) || {
    say "There is no nvcc. Install the CUDA toolkit from https://developer.nvidia.com/cuda-downloads," \
      "or install micromamba or conda and run this again. No GPU is needed."
    exit 2
  }
  say "Installing nvcc and NVRTC from conda-forge into $PWD/.cuda"
  "$conda" create -y -q -p "$PWD/.cuda" --override-channels -c conda-forge \
    cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-nvrtc-dev
  export PATH=$PWD/.cuda/bin:$PATH
}

install_build_packages() {
  install_packages g++ cmake ninja-build libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev \
    catch2 libgtest-dev python3 ocl-icd-opencl-dev pocl-opencl-icd "$@"
}

configure() {
  cmake --preset release "$@" >/dev/null
}
