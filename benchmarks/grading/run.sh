#!/usr/bin/env bash
# run.sh WARPCAMP [SIZE]: grades generated classes of 20 and of SIZE (200) on the simulator, holds
# them to their known grades, and prints time and memory. The large one is killed half-way.
set -euo pipefail
warpcamp=$(readlink -f "$1")
large=${2:-200}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TMPDIR=$work
# shellcheck source=tests/grading/common.sh
source "$(dirname "$0")/../../tests/grading/common.sh"
need_sandbox

# Follows a grader until it ends, or kills it at that many results. The peak is the grader's own:
# what it starts lasts for one student only, and is held to --memory.
follow() {
  local grader=$1 folder=$2 kill_at=$3 now
  while now=$(awk '/^VmHWM/ { print $2 }' "/proc/$grader/status" 2>/dev/null) && [[ $now ]]; do
    peak=$((now > peak ? now : peak))
    if (($(results_in "$folder") >= kill_at)); then kill -KILL "$grader"; fi
    sleep 2
  done
  wait "$grader" || true
}

measure() {
  local size=$1 folder=$work/$1 peak=0 kill_at TIMEFORMAT='%R %U %S'
  shift
  make_class "$folder" "$size"
  { time for kill_at in "$@" $((size + 1)); do
    "${grade[@]}" >>"$folder/log" 2>&1 &
    follow $! "$folder" "$kill_at"
  done; } 2>"$folder/time"
  expect_known_grades "$folder"
  tail -n 1 "$folder/time" | awk -v n="$size" -v peak="$peak" '{
    printf "%d students, all as known: %.2f s and %.2f CPU s a student, peak %.1f MB\n",
           n, $1 / n, ($2 + $3) / n, peak / 1024 }'
}

measure 20
measure "$large" $((large / 2))
echo "Load average: $(cut -d' ' -f1-3 /proc/loadavg), on $(nproc) cores"
