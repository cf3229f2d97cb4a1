#!/usr/bin/env bash
# The launcher, with stand-ins for the tools that are slow or need a network.
# shellcheck disable=SC2016,SC2119,SC2120 source=tests/setup/script_support.sh
source "$(dirname "$0")/script_support.sh"

make_checkout() {
  checkout=$home/$1
  mkdir -p "$checkout"/{cmake,include,tools}
  cp "$source_folder"/{warpcamp,environment.yml,CMakeLists.txt} "$checkout"
  cp "$source_folder/tools/setup.sh" "$checkout/tools"
}

launch() { isolated "$@" "$checkout/warpcamp" check "two words"; }

# A file called fail-at or kill-at names the step at which a stand-in does that.
interruption='if [[ $(cat ~/kill-at 2>/dev/null) == "$step" ]]; then rm ~/kill-at; kill -KILL 0; fi
if [[ $(cat ~/fail-at 2>/dev/null) == "$step" ]]; then echo "trouble in $step"; exit 1; fi'

# As with Make, a program that exists is not linked again.
fake_cmake() {
  fake cmake 'if [[ $1 == --version ]]; then echo "cmake version 3.25.1"; exit; fi
    if [[ $1 != --build ]]; then
      step=configure; '"$interruption"'
      [[ $* == *FETCH=OFF* ]] || exit 0
      cat ~/missing 2>/dev/null
      ! grep -qs "Missing libraries" ~/missing; exit
    fi
    while [[ -e ~/hold ]]; do sleep 0.05; done
    program=$2/bin/warpcamp
    if [[ -e $program ]]; then exit; fi
    mkdir -p "$2/bin"; touch "$program"; chmod +x "$program"
    step=build; '"$interruption"'
    echo "#!$BASH" >"$program"; echo "printf \"<%s>\" \"\$@\"" >>"$program"'
}

fake_toolchain() {
  fake nvcc "echo 'Cuda compilation tools, release ${1:-13.0}, V'"
  fake g++ 'echo 12'
  fake ninja
  fake_cmake
}

# The environments that it creates hold the stand-ins, which the PATH then lacks.
fake_micromamba() {
  fake micromamba 'mkdir -p "$4/bin"; step=install; '"$interruption"'
    if [[ $* == *cuda-nvcc* ]]; then cp ~/packaged/* "$4/bin"; fi'
}

bare_machine_with_micromamba() {
  fake_toolchain
  mkdir "$home/packaged"
  mv "$bin"/{nvcc,g++,ninja,cmake} "$home/packaged"
  lend cp
  fake_micromamba
}

passes() {
  expect 0 launch "$@"
  said "<check><two words>"
}

test_starts_no_tool_once_all_is_built() {
  fake_toolchain
  passes
  forget_calls
  passes
  [[ ! -s $calls && $output == "<check><two words>" ]] || fail "it did more than run the program"
}

test_builds_in_the_cache_of_a_second_user() {
  fake_toolchain
  lend cksum cut
  local as_other=()
  if ((EUID == 0)); then as_other=("$(command -v setpriv)" --reuid=65534); fi
  chmod -R a+rwX "$home"
  chmod -R a-w "$checkout"
  "${as_other[@]}" true || skip "there is no second user"
  passes "${as_other[@]}"
  called "-B $home/.cache/warpcamp/checkout-"
}

test_builds_again_after_an_edit() {
  fake_toolchain
  passes
  forget_calls
  touch -d '1 minute' "$checkout/tools/new.cpp"
  passes
  called "cmake --build"
  never_called "cmake -S"
}

test_configures_again_when_moved_to_a_path_with_spaces() {
  fake_toolchain
  passes
  mv "$checkout" "$home/my cours é"
  checkout="$home/my cours é"
  passes
  called "cmake -S $checkout -B $checkout/build/launcher"
}

test_uses_make_without_ninja() {
  fake_toolchain
  mv "$bin/ninja" "$bin/make"
  passes
  called "-G Unix Makefiles"
}

test_takes_another_compiler_when_the_default_is_too_old() {
  fake_toolchain
  fake g++ 'echo 11'
  fake g++-12 'echo 12'
  passes
  called "nvcc -ccbin g++-12"
}

test_says_what_to_install() {
  expect 3 launch
  said "There is no nvcc. Install one of these"
  said micromamba
  fake_toolchain 12.5
  expect 3 launch
  said "older than 12.6"
  fake_toolchain
  fake g++ 'echo 11'
  expect 3 launch
  said "cannot compile C++20 with g++"
  rm "$bin/ninja"
  expect 3 launch
  said "neither Ninja nor Make"
  fake cmake 'echo "cmake version 3.22.1"'
  expect 3 launch
  said "no CMake 3.25"
}

test_installs_the_whole_toolchain_once() {
  bare_machine_with_micromamba
  passes
  called "--prefix $checkout/.deps/toolchain --override-channels --channel conda-forge cuda-version=13.0 cuda-nvcc"
  called "-DCUDAToolkit_ROOT=$checkout/.deps/toolchain"
  rm -r "$checkout/build"
  passes
  called_once "micromamba create"
}

test_renews_a_toolchain_that_is_deleted_or_out_of_date() {
  bare_machine_with_micromamba
  passes
  rm -r "$checkout/.deps"
  forget_calls
  passes
  called micromamba
  echo "  - one-more" >>"$checkout/environment.yml"
  touch -d '1 minute' "$checkout/environment.yml"
  passes
  called "cpp-httplib one-more"
}

test_keeps_the_compilers_out_of_a_path_with_spaces() {
  make_checkout "my course"
  bare_machine_with_micromamba
  passes
  called "--prefix $home/.cache/warpcamp/toolchain"
}

test_installs_a_toolkit_that_suits_the_driver() {
  bare_machine_with_micromamba
  fake_toolchain 13.0
  fake nvidia-smi 'echo 550.54.15'
  passes
  said "newer than the driver"
  called cuda-version=12.9
  rm -r "$checkout/build"
  passes WARPCAMP_CUDA=12.6
  called cuda-version=12.6
  called gxx=13
  called cuda-nvtx-dev=12.8
}

test_installs_for_the_simulator_beside_a_driver_that_is_too_old() {
  bare_machine_with_micromamba
  fake nvidia-smi 'echo 470.256.02'
  fake micromamba '[[ ${CONDA_OVERRIDE_CUDA:-} == 13.0 ]] || exit 1; mkdir -p "$4/bin"; cp ~/packaged/* "$4/bin"'
  passes
}

test_installs_only_the_libraries_when_nvcc_is_there() {
  fake_toolchain
  fake_micromamba
  for missing in "Missing libraries: fmt" "Missing optional libraries: PNG"; do
    rm -rf "$checkout"/{build,.deps}
    forget_calls
    echo "$missing" >"$home/missing"
    passes
    called "libarchive libjpeg-turbo libpng zlib"
    never_called cuda-nvcc
    called "-DWARPCAMP_LIBRARY_PREFIX=$checkout/.deps/libraries"
  done
}

test_does_without_optional_libraries_that_cannot_be_had() {
  fake_toolchain
  fake_micromamba
  echo "Missing optional libraries: PNG" >"$home/missing"
  echo install >"$home/fail-at"
  passes
  said "What needs one of them will say so"
}

test_has_cmake_fetch_without_a_conda_client() {
  fake_toolchain
  echo "Missing libraries: fmt" >"$home/missing"
  passes
  called -DWARPCAMP_FETCH=ON
}

test_cmake_fetches_the_pinned_tags() {
  local name repository tag hidden=()
  command -v git >/dev/null || skip "there is no git"
  printf '[url "file://%s/"]\ninsteadOf = https://github.com/\n[user]\nname = A\nemail = a@example.com\n' \
    "$home" >"$home/.gitconfig"
  while read -r name _ repository tag; do
    HOME=$home git init -q "$home/$repository.git"
    (
      cd "$home/$repository.git"
      echo "message(STATUS \"got $name $tag\")" >CMakeLists.txt
      git add . && HOME=$home git commit -qm pinned && git tag "$tag"
      echo 'message(FATAL_ERROR "not the pinned version")' >CMakeLists.txt
      HOME=$home git commit -qam later
    )
    hidden+=("-DCMAKE_DISABLE_FIND_PACKAGE_$name=ON")
  done < <(sed -n 's/^ *warpcamp_dependency(\(.*\))$/\1/p' "$source_folder/cmake/Dependencies.cmake")
  printf 'cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\nset(WARPCAMP_TESTS ON)\ninclude([[%s]])\n' \
    "$source_folder/cmake/Dependencies.cmake" >"$checkout/CMakeLists.txt"
  local generator="Unix Makefiles"
  if command -v ninja >/dev/null; then generator=Ninja; fi
  expect 0 env HOME="$home" cmake -S "$checkout" -B "$home/build" -G "$generator" "${hidden[@]}"
  for name in fmt nlohmann_json CLI11 benchmark Catch2; do said "got $name "; done
}

test_shows_why_a_step_failed_and_then_recovers() {
  bare_machine_with_micromamba
  for step in install configure build; do
    echo $step >"$home/fail-at"
    expect 3 launch
    said "trouble in $step"
    said "The whole log is"
  done
  rm "$home/fail-at"
  passes
}

test_survives_being_killed_at_any_step() {
  bare_machine_with_micromamba
  lend setsid
  for step in install configure build; do
    rm -rf "$checkout"/{build,.deps}
    echo $step >"$home/kill-at"
    expect 137 launch setsid
    passes
  done
}

test_two_at_once_do_the_work_once() {
  bare_machine_with_micromamba
  touch "$home/hold"
  launch >"$home/first" 2>&1 &
  local first=$!
  launch >"$home/second" 2>&1 &
  local second=$!
  for _ in {1..600}; do
    if grep -qs Waiting "$home/first" "$home/second"; then break; fi
    sleep 0.1
  done
  rm "$home/hold"
  { wait "$first" && wait "$second"; } || fail "one failed: $(cat "$home/first" "$home/second")"
  output=$(cat "$home/first" "$home/second")
  said Waiting
  called_once "micromamba create"
  called_once "cmake --build"
}

make_checkout course
"$1"
