# shellcheck shell=bash
# Shared by the other scripts: installs what is missing on Debian or Ubuntu, and builds kflags.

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
  install_build_packages clang clangd lld mold g++-mingw-w64-x86-64-posix binutils git make meson locales dpkg-dev file zsh fish groff-base \
    autoconf chromium lcov libeigen3-dev wine wine64 openmpi-bin mpich redis-server nginx-light tinyproxy-bin openssl jq python3-jsonschema python3-pyopencl python3-yaml "$@"
  [[ -x .tools/test/bin/rclone ]] ||
    install_conda_packages "$PWD/.tools/test" dotnet-sdk actionlint ccache sccache rclone || {
    say "The tests need MSBuild, actionlint, ccache, sccache and rclone from conda-forge. Install micromamba or conda."
    exit 2
  }
  export PATH=$PATH:$PWD/.tools/test/bin:$PWD/.tools/test/lib/dotnet:/usr/sbin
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

# Builds static zstd, PCRE2 and BuDDy for Windows into .tools/, from the distribution's source packages.
# Debian has no MinGW builds of them, and conda-forge's are DLLs that need Microsoft's C runtime.
provide_windows_libraries() {
  local folder=$PWD/.tools/windows-libraries origin release
  [[ -f $folder/lib/libbdd.a ]] && return
  say "Building zstd, PCRE2 and BuDDy for Windows into $folder"
  install_packages dpkg-dev g++-mingw-w64-x86-64-posix
  local work=$folder.part
  rm -rf "$work" "$folder"
  mkdir -p "$work"/{lists/partial,parts,cache}

  # apt gets a list of sources and a state of its own, so the system's stay as they are.
  # shellcheck source=/dev/null
  read -r origin release < <(source /etc/os-release && echo "${ID^} $VERSION_CODENAME")
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' "Origin: $origin" "Release: $release" |
    sort -u >"$work/sources.list"
  [[ -s $work/sources.list ]] || {
    say "apt knows no archive of $origin $release. Run apt-get update, and then this script again."
    exit 2
  }
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/parts"
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" source libzstd pcre2 buddy >/dev/null)

  build_for_windows "$work"/libzstd-*/build/cmake "$work/prefix" \
    -DZSTD_BUILD_{SHARED,PROGRAMS,TESTS}=OFF -DZSTD_{LEGACY,MULTITHREAD}_SUPPORT=OFF
  build_for_windows "$work"/pcre2-*/ "$work/prefix" -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF
  # BuDDy's configure script, which Debian leaves out, would only define its version.
  (cd "$work"/buddy-*/src && touch config.h &&
    x86_64-w64-mingw32-gcc-posix -c -O1 -w -DPACKAGE_VERSION='""' -D{MAJOR,MINOR}_VERSION=0 ./*.c &&
    x86_64-w64-mingw32-ar rcs "$work/prefix/lib/libbdd.a" ./*.o && cp bdd.h "$work/prefix/include")
  mv "$work/prefix" "$folder"
  rm -rf "$work"
}

# Arguments: the folder of a CMake project, the prefix to install it into, and options for CMake.
build_for_windows() {
  cmake -S "$1" -B "$1/out" -G Ninja --toolchain "$PWD/integrations/cmake/mingw.cmake" --install-prefix "$2" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG" -Wno-deprecated "${@:3}" >/dev/null
  cmake --build "$1/out" --parallel "$(nproc)" --target install >/dev/null
}

install_build_packages() {
  install_packages g++ cmake ninja-build libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev \
    libssl-dev libcurl4-openssl-dev libzstd-dev libpcre2-dev libbdd-dev libdw-dev libutfcpp-dev catch2 libgtest-dev python3 ocl-icd-opencl-dev pocl-opencl-icd "$@"
}

# clang builds with sanitizers in much less time than GCC.
install_sanitizer_packages() { install_build_packages clang libclang-rt-dev; }

# Every script configures alike, so that none compiles again what another has built.
configure() {
  cmake --preset release -DKFLAGS_WERROR="${KFLAGS_WERROR:-OFF}" >/dev/null
}
