# The launcher's slow path. It sets root, build and deps, and calls set_up.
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

# Prints what is wrong with the tools on the PATH, or nothing.
toolchain_problem() {
  if ! has nvcc; then
    echo "There is no nvcc."
  elif ! is_at_least "$(nvcc --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')" 12.6; then
    echo "This nvcc is older than 12.6."
  elif ! has cmake || ! is_at_least "$(cmake --version | sed -n '1s/.*version //p')" 3.25; then
    echo "There is no CMake 3.25 or later."
  elif ! has ninja && ! has make; then
    echo "There is neither Ninja nor Make."
  elif ! nvcc -ccbin "${CXX:-g++}" -std=c++20 -x cu -include source_location -ptx /dev/null \
    -o /dev/null >/dev/null 2>&1; then
    echo "nvcc cannot compile C++20 with ${CXX:-g++}, which is missing, too old, or too new for it."
  fi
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

# install_packages NAME FIRST_LINE: those in environment.yml from that line on, into .deps/NAME.
install_packages() {
  local prefix=$deps/$1 packages
  mapfile -t packages < <(sed -n "/$2/,\$s/^  - //p" "$root/environment.yml")
  if [[ $(cat "$prefix/.complete" 2>/dev/null) == "$prefix ${packages[*]}" ]]; then return; fi
  rm -rf "$prefix"
  CONDA_PKGS_DIRS=$deps/downloads MAMBA_ROOT_PREFIX=$deps/mamba \
    step "Installing the $1 under .deps/ (once)" \
    "$(conda_client)" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
    "${packages[@]}" || step_failed "The $1 could not be installed. Is the network up?"
  rm -rf "$deps/downloads" "$deps/mamba"
  echo "$prefix ${packages[*]}" >"$prefix/.complete"
}

run_cmake() {
  local generator="Unix Makefiles" extra
  if has ninja; then generator=Ninja; fi
  read -ra extra <<<"${WARPCAMP_CMAKE_FLAGS:-}"
  step "Configuring" cmake -S "$root" -B "$build" -G "$generator" \
    -DCUDAToolkit_ROOT="$(dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")")" \
    "${extra[@]}" "$@"
}

configure() {
  local problem
  rm -rf "$build"/{CMakeCache.txt,CMakeFiles,.built}
  if ! has nvcc; then PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin; fi
  problem=$(toolchain_problem)
  if [[ -n $problem && -z $(conda_client) ]]; then
    give_up "$problem Install one of these, and run ./warpcamp again:" \
      "  - micromamba, mamba or conda, which need no root. Warpcamp then installs all the rest." \
      "  - the CUDA Toolkit 12.6 or later (no driver is needed), g++ 12 or later, CMake 3.25 or" \
      "    later, Ninja and git."
  elif [[ -n $problem || -e $deps/toolchain/.complete ]]; then
    if [[ -n $problem ]]; then echo "$problem"; fi
    install_packages toolchain '^dependencies:'
    PATH=$deps/toolchain/bin:$PATH
    CXX=$deps/toolchain/bin/g++ run_cmake -DWARPCAMP_LIBRARY_PREFIX="$deps/toolchain" ||
      step_failed "CMake failed."
  elif run_cmake -DWARPCAMP_FETCH=OFF; then
    if grep -q "Missing optional libraries" "$build/setup.log" && [[ -n $(conda_client) ]] &&
      (install_packages libraries '# libraries'); then
      run_cmake -DWARPCAMP_LIBRARY_PREFIX="$deps/libraries" --fresh || step_failed "CMake failed."
    fi
  else
    grep -q "Missing libraries" "$build/setup.log" || step_failed "CMake failed."
    if [[ -n $(conda_client) ]]; then
      install_packages libraries '# libraries'
      run_cmake -DWARPCAMP_LIBRARY_PREFIX="$deps/libraries" -U '*_DIR' || step_failed "CMake failed."
    else
      run_cmake -DWARPCAMP_FETCH=ON || step_failed "The small libraries could not be fetched." \
        "Install git and connect to the network, or install fmt, nlohmann_json, CLI11," \
        "Google Benchmark and Catch2 3, or micromamba to install them for you."
    fi
  fi
  echo "$root" >"$build/.configured"
}

set_up() {
  mkdir -p "$build"
  # The command line takes the same lock when it builds.
  exec 9>"$build/build.lock"
  flock --nonblock 9 || { echo "Waiting for another warpcamp to finish building..." && flock 9; }
  if [[ $(cat "$build/.configured" 2>/dev/null) != "$root" ]]; then configure; fi

  # The marker has the time at which the build began, so an edit made during it is not missed.
  touch "$build/.building"
  local jobs
  jobs=$(nproc)
  step "Building the command line" cmake --build "$build" --parallel "$((jobs < 8 ? jobs : 8))" \
    --target warpcamp_cli || step_failed "The build failed."
  mv "$build/.building" "$build/.built"
  exec 9>&-
}
