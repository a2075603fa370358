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

# Installs conda-forge packages into a folder. Fails if there is no conda.
install_conda_packages() {
  local folder=$1 conda
  shift
  conda=$(command -v micromamba || command -v conda) || return
  say "Installing $* from conda-forge into $folder"
  "$conda" create -y -q -p "$folder" --override-channels -c conda-forge "$@"
}

# Puts nvcc on PATH: the installed one, or else one from conda-forge, kept in .cuda/.
provide_nvcc() {
  local folder
  for folder in "$PWD/.cuda" /usr/local/cuda; do
    if ! command -v nvcc >/dev/null && [[ -x $folder/bin/nvcc ]]; then export PATH=$folder/bin:$PATH; fi
  done
  command -v nvcc >/dev/null && return
  install_conda_packages "$PWD/.cuda" cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-nvrtc-dev || {
    say "There is no nvcc. Install the CUDA toolkit from https://developer.nvidia.com/cuda-downloads," \
      "or install micromamba or conda and run this again. No GPU is needed."
    exit 2
  }
  export PATH=$PWD/.cuda/bin:$PATH
}

# Installs all that the tests run. What Debian lacks, or has too old, is kept in .tools/.
install_test_tools() {
  install_build_packages clang clangd lld g++-mingw-w64-x86-64-posix binutils git make meson locales dpkg-dev file zsh fish groff-base \
    wine wine64 redis-server jq python3-jsonschema python3-pyopencl python3-yaml "$@"
  [[ -x .tools/bin/actionlint ]] ||
    install_conda_packages "$PWD/.tools" dotnet-sdk actionlint ccache sccache || {
    say "The tests need MSBuild, actionlint, ccache and sccache from conda-forge. Install micromamba or conda."
    exit 2
  }
  export PATH=$PATH:$PWD/.tools/bin:$PWD/.tools/lib/dotnet
  provide_nvcc
}

# Unpacks NVIDIA's own wheels of the toolkit for Windows into .tools/, and sets windows_cuda. CCCL is
# a newer one, which refuses cl.exe's older preprocessor.
provide_windows_cuda() {
  local folder=$PWD/.tools/windows-cuda wheel
  windows_cuda=$folder/nvidia/cu13
  [[ -d $windows_cuda ]] && return
  say "Fetching nvcc.exe and NVRTC for Windows into $folder"
  install_packages python3-pip
  rm -rf "$folder" "$folder.part"
  /usr/bin/python3 -m pip download -q --no-deps --platform win_amd64 --only-binary=:all: -d "$folder.part" \
    nvidia-{cuda-nvcc,nvvm,cuda-crt,cuda-nvrtc}==13.0.88 nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.2.27
  for wheel in "$folder.part"/*.whl; do
    /usr/bin/python3 -m zipfile -e "$wheel" "$folder.part"
    rm "$wheel"
  done
  mv "$folder.part" "$folder"
}

install_build_packages() {
  install_packages g++ cmake ninja-build libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev \
    libssl-dev libzstd-dev libpcre2-dev libutfcpp-dev catch2 libgtest-dev python3 ocl-icd-opencl-dev pocl-opencl-icd "$@"
}

# Every script configures alike, so that none compiles again what another has built.
configure() {
  cmake --preset release -DKFLAGS_WERROR="${KFLAGS_WERROR:-OFF}" >/dev/null
}
