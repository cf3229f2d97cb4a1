#!/usr/bin/env bash
# Times every ladder and every peer on this GPU, or those of some labs, for the results page.
# Usage: benchmarks/full-run.sh OUT CCCL [LAB...], where CCCL is the include folder of the newest CCCL.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
out=${1:?the folder for the results} cccl=${2:?the folder of the newest CCCL}
warpcamp=${WARPCAMP:-$here/../warpcamp}

"$warpcamp" bench "${@:3}" --out "$out" --cccl "$cccl"
python3 "$here/pytorch/time_peers.py" "$out"
{
  "$warpcamp" run "$here/versions.cu" --device gpu
  "$warpcamp" run "$here/versions.cu" --device gpu -I "$cccl"
} | grep -E '^[A-Za-z]+ [0-9.]+$' | sort -u >"$out/versions.txt"
python3 -m pip list |
  awk '/^(cupy-.*|numba-cuda|nvidia-nvshmem-.*|triton) / { print $1, $2 }' >>"$out/versions.txt"
