#!/usr/bin/env bash
# In a copy of the checkout, `new` must give a lab that verifies, with no existing file changed;
# and `verify` must notice each part of that lab being spoilt. Further arguments are CMake's.
set -euo pipefail
checkout=$1
shift
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
cp -r "$checkout"/{CMakeLists.txt,LICENSE,warpcamp,environment.yml,cmake,include,tools,labs,solutions} .
mkdir tests && cp -r "$checkout/tests/labs" tests && touch tests/CMakeLists.txt
unset WARPCAMP_BUILD WARPCAMP_WORKSPACE
export WARPCAMP_CMAKE_FLAGS="$*" CCACHE_BASEDIR=$PWD

./warpcamp list >/dev/null
before=$(find . -type f ! -path './build/*' ! -path './.deps/*' -exec sha256sum {} +)
./warpcamp new physics/heat-flow
sha256sum --check --quiet <<<"$before"
./warpcamp list | grep heat-flow
./warpcamp verify heat-flow || { [[ $? == 3 ]] && exit 77; }

# expect_failure MESSAGE FILE COMMAND...: runs the command, which spoils the file, and mends it.
expect_failure() {
  local message=$1 file=$2 status=0
  shift 2
  cp "$file" saved
  "$@" "$file"
  ./warpcamp verify heat-flow >printed || status=$?
  cp saved "$file"
  if [[ $status != 1 ]] || ! grep -q "$message" printed; then
    cat printed
    echo "verify should have failed with: $message"
    exit 1
  fi
}

lab=labs/physics/heat-flow
expect_failure "three folded hints" $lab/README.md sed -i '0,/<details>/{/<details>/d}'
expect_failure "FAIL  starter" $lab/starter.cu cp $lab/solution.cu
expect_failure "FAIL  1-vectors" solutions/heat-flow/1-vectors.cu sed -i 's/v.w - v.z/v.w/'
expect_failure "expected race" tests/labs/heat-flow/reversed.edit sed -i 's/wrong-value/race/'
# A step's goal has to tell its rung from the one below.
expect_failure "expected goal-missed" $lab/lab.json sed -i 's/"at_least": 30/"at_least": 1/'
expect_failure "FAIL  1-vectors" $lab/lab.json sed -i 's/"at_least": 30/"at_least": 99/'
expect_failure "three folded hints" $lab/steps/vectors.md sed -i '0,/<details>/{/<details>/d}'
# A rung is compiled even where it cannot run.
expect_failure "FAIL  1-vectors" solutions/heat-flow/1-vectors.cu sed -i '1i // needs: sm_87\n#error'
