# What the tests of a whole class and the benchmark share. They set `warpcamp` and `work` first.
# shellcheck shell=bash disable=SC2034,SC2154
grading_tests=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
export INSTRUCTORS_SECRET=hidden

skip() { echo "Skipped: $*" && exit 77; }
fail() { echo "FAILED: $*" >&2 && exit 1; }

need_sandbox() {
  bwrap --unshare-all --unshare-user --disable-userns --ro-bind / / true ||
    skip "bubblewrap is missing or cannot run."
}

# make_class DIR SIZE also sets `grade` to the command that grades that class.
make_class() {
  "$grading_tests/make_class.sh" "$1" "$2"
  grade=("$warpcamp" grade saxpy --device sim --submissions "$1/submissions" --out "$1/out"
    --gradebook "$1/export.csv" --memory 768 --workspace "$work/workspace")
}

results_in() { find "$1/out/state/results" -name '*.json' 2>/dev/null | wc -l; }

# wait_for_results DIR COUNT PID
wait_for_results() {
  while (($(results_in "$1") < $2)); do
    kill -0 "$3" || fail "grading ended before it could be killed."
    sleep 1
  done
}

# The student, verdict, score and first finding of everyone must be as the generator says.
expect_known_grades() {
  diff "$1/expected.csv" <(tail -n +2 "$1/out/grades.csv" | cut -d, -f1,4,5,8 | cut -d' ' -f1) ||
    fail "the grades are not the known ones."
}
