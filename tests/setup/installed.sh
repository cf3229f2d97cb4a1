#!/usr/bin/env bash
# An installed copy works when moved, read-only, and without the checkout that it came from.
# shellcheck source=tests/setup/script_support.sh
source "$(dirname "$0")/script_support.sh"

prefix="$home/moved here é"
mkdir "$home/student"
bwrap --ro-bind / / true 2>/dev/null || skip "bubblewrap cannot run here, and it is what hides the checkout"

# Root can write anywhere, so the prefix is made read-only by a mount. The checkout is covered,
# except for the compilers if the launcher put them there.
installed() {
  local toolkit=${NVCC%/bin/nvcc} covers=(--tmpfs "$source_folder" --tmpfs "$BUILD")
  if [[ -n $LIBRARY_PREFIX && $LIBRARY_PREFIX != "$toolkit" ]]; then covers+=(--tmpfs "$LIBRARY_PREFIX"); fi
  bwrap --dev-bind / / "${covers[@]}" --ro-bind "$toolkit" "$toolkit" --ro-bind "$prefix" "$prefix" \
    --chdir "$home/student" env -u WARPCAMP_WORKSPACE HOME="$home/student" "$prefix/bin/warpcamp" "$@"
}

try_installed() {
  expect 0 installed check saxpy --solution
  expect 1 installed check saxpy
  [[ -e $home/student/warpcamp/saxpy.cu ]] || fail "the workspace is not ~/warpcamp"
  expect 0 installed doctor
  expect 3 installed test
  said "needs a checkout"
  expect 3 installed new hpc/heat
  said "needs a checkout"
}

# An instructor's own lab, from its making to its grades. The sandbox starts inside ours.
try_own_course() {
  local work=$home/student lab=$home/student/mine/labs/week-1/heat
  expect 0 installed new week-1/heat --course mine
  export WARPCAMP_COURSE=$work/mine
  expect 0 installed verify heat
  mkdir -p "$work"/in/{right,stray,nosy}
  cp "$lab/solution.cu" "$work/in/right/heat.cu"
  { cat "$lab/starter.cu" && echo "// An untouched starter is no answer."; } >"$work/in/stray/heat.cu"
  echo "#include \"$lab/solution.cu\"" >"$work/in/nosy/heat.cu"
  expect 0 installed grade heat --submissions in --out out --device sim
  output=$(cut -d, -f1,4,5,8 "$work/out/grades.csv")
  said $'nosy,fail,0,compile-error\nright,pass,100,\nstray,fail,0,out-of-bounds'
  expect 0 installed handout class heat saxpy
  [[ -e $work/class/labs/week-1/heat/starter.cu ]] || fail "the handout lacks the lab"
  [[ -z $(find "$work/class" -name solution.cu) ]] || fail "the handout has an answer"
  [[ -z $(find "$work/mine" -type f -newer "$lab/lab.json") ]] || fail "the course was written to"
}

test_from_the_archive() {
  expect 0 "${CMAKE%cmake}cpack" --config "$BUILD/CPackConfig.cmake" -B "$home/packed"
  mkdir "$prefix"
  tar --extract --strip-components=1 --directory "$prefix" --file "$home"/packed/warpcamp-*.tar.gz
  try_installed
  try_own_course
}

test_from_a_git_url() {
  local clone=$home/clone generator="Unix Makefiles"
  [[ -e $source_folder/.git ]] || skip "this copy is not a git repository"
  if command -v ninja >/dev/null; then generator=Ninja; fi
  export CCACHE_BASEDIR=$clone
  expect 0 git clone --depth 1 "file://$source_folder" "$clone"
  expect 0 "$CMAKE" -S "$clone" -B "$clone/build/launcher" -G "$generator" -DWARPCAMP_TESTS=OFF -DCMAKE_COMPILE_WARNING_AS_ERROR="$STRICT" \
    -DCUDAToolkit_ROOT="${NVCC%/bin/nvcc}" -DWARPCAMP_LIBRARY_PREFIX="$LIBRARY_PREFIX"
  expect 0 "$CMAKE" --build "$clone/build/launcher" --target warpcamp_programs --parallel "$(nproc)"
  expect 0 "$CMAKE" --install "$clone/build/launcher" --prefix "$home/prefix"
  rm -rf "$clone"
  mv "$home/prefix" "$prefix"
  try_installed
}

"$1"
