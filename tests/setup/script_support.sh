# What the tests of scripts share. Each test has a folder of its own, and a PATH with only the
# common utilities and the stand-ins that it makes.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

source_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
home=$(mktemp -d)
trap 'chmod -R u+w "$home"; rm -rf "$home"' EXIT
bin=$home/bin calls=$home/calls output=''
mkdir "$bin"
touch "$calls"

fail() {
  printf 'FAILED: %s\n--- output\n%s\n--- calls\n%s\n' "$*" "$output" "$(<"$calls")"
  exit 1
}

skip() {
  echo "Skipped: $*"
  exit 4
}

lend() {
  local name
  for name in "$@"; do ln -s "$(command -v "$name")" "$bin/$name"; done
}
lend bash cat chmod dirname env find flock grep id mkdir mv nproc readlink rm sed sleep sort tail tee touch

# fake NAME BODY: a program that logs its arguments, and then runs BODY.
fake() {
  rm -f "$bin/$1"
  printf '#!%s\necho %s "$*" >>%q\n%s\n' "$BASH" "$1" "$calls" "${2:-}" >"$bin/$1"
  chmod +x "$bin/$1"
}

isolated() { env -i HOME="$home" PATH="$bin" CUDA_HOME="$home/none" "$@"; }

# expect STATUS COMMAND...: leaves what it printed in $output.
expect() {
  local status=0
  output=$("${@:2}" 2>&1) || status=$?
  ((status == $1)) || fail "the status is $status, not $1"
}

said() { [[ $output == *"$1"* ]] || fail "it did not say: $1"; }
called() { grep -qF -- "$1" "$calls" || fail "no call has: $1"; }
never_called() { ! grep -qF -- "$1" "$calls" || fail "a call has: $1"; }
called_once() { (($(grep -cF -- "$1" "$calls") == 1)) || fail "not exactly one call has: $1"; }
forget_calls() { : >"$calls"; }
