# The launcher's slow path. It sets root, build and deps, defines is_configured and is_built, and
# calls set_up.
# shellcheck shell=bash disable=SC2154

give_up() {
  printf '%s\n' "$@"
  exit 3
}

has() { command -v "$1" >/dev/null; }

is_at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

# Runs a command with its output in a log, showing the latest line of that as progress.
step() {
  local title=$1 line
  shift
  echo "$title..."
  "$@" 2>&1 9>&- | tee "$build/setup.log" | while IFS= read -r line; do
    if [[ -t 2 ]]; then printf '\r\033[K  %.70s' "${line##*$'\r'}"; fi
  done
  local status=${PIPESTATUS[0]}
  if [[ -t 2 ]]; then printf '\r\033[K'; fi
  return "$status"
}

step_failed() {
  tail -n 25 "$build/setup.log"
  give_up "" "$@" "The whole log is $build/setup.log."
}

nvcc_release() { nvcc --version | sed -n 's/.*release \([0-9.]*\).*/\1/p'; }

# Prints the first compiler that nvcc can compile C++20 with, or nothing.
host_compiler() {
  local compiler candidates=(g++ g++-14 g++-13 g++-12)
  if [[ -n ${CXX:-} ]]; then candidates=("$CXX"); fi
  for compiler in "${candidates[@]}"; do
    if has "$compiler" && is_at_least "$("$compiler" -dumpversion)" 12 &&
      nvcc -ccbin "$compiler" -std=c++20 -x cu -include source_location -ptx /dev/null \
        -o /dev/null >/dev/null 2>&1; then
      echo "$compiler"
      return
    fi
  done
}

# toolchain_problem COMPILER: prints what is wrong with the tools on the PATH, or nothing.
toolchain_problem() {
  if ! has nvcc; then
    echo "There is no nvcc."
  elif ! is_at_least "$(nvcc_release)" 12.6; then
    echo "This nvcc is older than 12.6."
  elif ! has cmake || ! is_at_least "$(cmake --version | sed -n '1s/.*version //p')" 3.25; then
    echo "There is no CMake 3.25 or later."
  elif ! has ninja && ! has make; then
    echo "There is neither Ninja nor Make."
  elif [[ -z $1 ]]; then
    echo "nvcc cannot compile C++20 with ${CXX:-g++}, which is missing, too old, or too new for it."
  fi
}

# True if there is a driver that runs CUDA 12 but not 13.
driver_needs_cuda_12() {
  local version
  has nvidia-smi && version=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>&1) &&
    [[ $version =~ ^([0-9]+)\. ]] && ((BASH_REMATCH[1] >= 525 && BASH_REMATCH[1] < 580))
}

conda_client() {
  local client
  for client in micromamba "${MAMBA_EXE:-mamba}" mamba "${CONDA_EXE:-conda}"; do
    if has "$client"; then
      echo "$client"
      return
    fi
  done
}

# install_packages PREFIX HEADING: those in environment.yml from that heading on.
install_packages() {
  local prefix=$1 packages headers='' cuda=${WARPCAMP_CUDA:-}
  if [[ -z $cuda ]] && driver_needs_cuda_12; then cuda=12.9; fi
  cuda=${cuda:-13.0}
  mapfile -t packages < <(sed -n "/# $2/,\$s/^  - //p" "$root/environment.yml")
  packages=("${packages[@]/#cuda-version*/cuda-version=$cuda}")
  # Or conda refuses a toolkit that is newer than the driver, though the simulator needs no driver.
  local -x CONDA_OVERRIDE_CUDA=$cuda
  # nvcc takes g++ 14 from 12.8 on. NVTX has no package for 12.6, but any version's headers serve.
  if [[ $cuda == 12.6 && $2 == compilers ]]; then
    packages=("${packages[@]/#gxx=*/gxx=13}")
    packages=("${packages[@]/#cuda-nvtx-dev/cuda-nvtx}") headers=cuda-nvtx-dev=12.8
  fi
  if [[ $(cat "$prefix/.complete" 2>/dev/null) != "$prefix ${packages[*]}" ]]; then
    [[ -n $(conda_client) ]] || give_up "$prefix is out of date, and micromamba, mamba or conda must renew it."
    rm -rf "$prefix" "$deps/downloads"
    CONDA_PKGS_DIRS=$deps/downloads MAMBA_ROOT_PREFIX=$deps/mamba \
      step "Installing the ${prefix##*/} in ${prefix#"$root"/} (once)" \
      "$(conda_client)" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "${packages[@]}" || return
    if [[ -n $headers ]]; then
      CONDA_PKGS_DIRS=$deps/downloads MAMBA_ROOT_PREFIX=$deps/mamba \
        step "Adding NVTX" "$(conda_client)" install --yes --prefix "$prefix" --no-deps \
        --override-channels --channel conda-forge "$headers" || return
    fi
    # For its CodeMirror alone. Only `serve` is lost without it.
    CONDA_PKGS_DIRS=$deps/downloads MAMBA_ROOT_PREFIX=$deps/mamba \
      step "Adding the editor" "$(conda_client)" install --yes --prefix "$prefix" --no-deps \
      --override-channels --channel conda-forge nbclassic || true
    rm -rf "$deps/downloads" "$deps/mamba"
    echo "$prefix ${packages[*]}" >"$prefix/.complete"
  fi
  echo "$prefix" >"$build/.prefix"
}

run_cmake() {
  local generator="Unix Makefiles" extra
  if has ninja; then generator=Ninja; fi
  read -ra extra <<<"${WARPCAMP_CMAKE_FLAGS:-}"
  step "Configuring" cmake -S "$root" -B "$build" -G "$generator" \
    -DCUDAToolkit_ROOT="$(dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")")" \
    ${extra[@]+"${extra[@]}"} "$@"
}

configure_with_conda_toolchain() {
  local prefix=$deps/toolchain
  # conda's g++ cannot link from a path with a space in it.
  if [[ $prefix == *\ * ]]; then prefix=${XDG_CACHE_HOME:-$HOME/.cache}/warpcamp/toolchain; fi
  [[ $prefix != *\ * ]] ||
    give_up "The compilers cannot be installed in $prefix, which has a space in it." \
      "Set XDG_CACHE_HOME to a folder without one, or move the checkout."
  install_packages "$prefix" compilers ||
    step_failed "The toolchain could not be installed. Is the network up?"
  PATH=$prefix/bin:$PATH
  CXX=$prefix/bin/g++ run_cmake -DWARPCAMP_LIBRARY_PREFIX="$prefix" || step_failed "CMake failed."
}

configure_with_own_toolchain() {
  local is_complete=true
  if ! run_cmake -DWARPCAMP_FETCH=OFF; then
    grep -q "Missing libraries" "$build/setup.log" || step_failed "CMake failed."
    is_complete=false
  elif ! grep -q "Missing optional libraries" "$build/setup.log"; then
    return
  fi

  if [[ -n $(conda_client) ]] && install_packages "$deps/libraries" libraries; then
    # What the first run found is forgotten, so that all the libraries come from one place.
    run_cmake -DWARPCAMP_LIBRARY_PREFIX="$deps/libraries" --fresh || step_failed "CMake failed."
  elif $is_complete; then
    echo "Some optional libraries are missing. What needs one of them will say so."
  else
    run_cmake -DWARPCAMP_FETCH=ON || step_failed "The small libraries could not be fetched." \
      "Install git and connect to the network, or install fmt, nlohmann_json, CLI11," \
      "Google Benchmark and Catch2 3, or micromamba to install them for you."
  fi
}

configure() {
  local compiler='' problem
  rm -rf "$build"/{.configured,.prefix,.built,CMakeCache.txt,CMakeFiles}
  if ! has nvcc; then PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin; fi
  if has nvcc; then compiler=$(host_compiler); fi
  problem=$(toolchain_problem "$compiler")
  if [[ -z $problem && -n $(conda_client) ]]; then
    if [[ -n ${WARPCAMP_CUDA:-} ]]; then
      [[ $(nvcc_release) == "$WARPCAMP_CUDA" ]] || problem="This nvcc is not CUDA $WARPCAMP_CUDA."
    elif is_at_least "$(nvcc_release)" 13 && driver_needs_cuda_12; then
      problem="This nvcc is newer than the driver."
    fi
  fi

  if [[ -z $problem ]]; then
    if [[ $compiler != g++ ]]; then export CXX=$compiler; fi
    configure_with_own_toolchain
  elif [[ -n $(conda_client) || -e $deps/toolchain/.complete ]]; then
    echo "$problem"
    configure_with_conda_toolchain
  else
    give_up "$problem Install one of these, and run ./warpcamp again:" \
      "  - micromamba, mamba or conda, which need no root. Warpcamp then installs all the rest." \
      "  - the CUDA Toolkit 12.6 or later (no driver is needed), g++ 12 or later, CMake 3.25 or" \
      "    later, Ninja and git."
  fi
  echo "$root" >"$build/.configured"
}

build_command_line() {
  # A linker or compiler that was killed leaves a file that Make takes for a finished one.
  if [[ -e $build/.building ]]; then
    rm -f "$build/bin/warpcamp"
    find "$build" \( -name '*.o' -o -name '*.a' \) -empty -delete
  fi
  # The marker has the time at which the build began, so an edit made during it is not missed.
  rm -f "$build/.built"
  touch "$build/.building"
  local jobs
  jobs=$(nproc)
  step "Building the command line" cmake --build "$build" --parallel "$((jobs < 8 ? jobs : 8))" \
    --target warpcamp_cli || step_failed "The build failed."
  mv "$build/.building" "$build/.built"
}

set_up() {
  [[ $OSTYPE == linux* ]] ||
    give_up "nvcc needs Linux or WSL2. Here, use the container: docs/running.md says how."
  { mkdir -p "$build" && [[ -w $build ]]; } ||
    give_up "Warpcamp builds itself in $build, and you cannot write there. Set WARPCAMP_BUILD to a folder of your own."
  # The command line takes the same lock when it builds.
  exec 9>"$build/build.lock"
  flock --nonblock 9 || { echo "Waiting for another warpcamp to finish building..." && flock 9; }
  # Asked again, as the other one may have done the work.
  is_configured || configure
  is_built || build_command_line
  exec 9>&-
}
