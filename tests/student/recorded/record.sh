#!/usr/bin/env bash
# Profiles some kernels whose limits are known on this machine's GPU, and keeps the two pages of
# Nsight Compute's output that `warpcamp profile` reads.
#
#   record.sh [FOLDER [WORKSPACE]]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
root=$here/../../..
results=${1:-$here}
work=${2:-$(mktemp -d)}

# record NAME LAB EDIT [LAUNCH [VIEW]]: the lab's solution, as the sed script changes it.
record() {
  mkdir -p "$work/$1"
  sed -E "$3" "$root"/labs/*/"$2"/solution.cu >"$work/$1/$2.cu"
  "$root/warpcamp" profile "$2" --device gpu --workspace "$work/$1"
  local page=(ncu --import "$work/$1/profiles/$2.ncu-rep" --csv --print-units base
    --launch-skip "${4:-0}" --launch-count 1 --page)
  "${page[@]}" raw --metrics 'regex:^(launch__|gpu__|lts__thr|l1tex__thr|sm__(thr|warps|max)|.*multiprocessor_count)' |
    sed -E 's/^("[0-9]+"),"[0-9]+","([^"]*)","[^"]*"/\1,"0","\2","host"/' >"$results/$1.raw.csv"
  "${page[@]}" source --print-source "${5:-cuda,sass}" |
    grep -v '^"","","\.\.\."' >"$results/$1.source.csv"
}

record atomics reduce '/for \(size_t i/a atomicAdd(sum, value); return;'
record bandwidth saxpy ''
record directives directives '' 0 sass
record header peer-halo '' 2
record uncoalesced transpose '/__syncthreads/,$ {s/row \+ threadIdx.x/row + x/; s/col \+ x/col + threadIdx.x/; s/\[threadIdx.x\]\[x\]/[x][threadIdx.x]/}'
