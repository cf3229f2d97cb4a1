#!/usr/bin/env bash
# Measures every pattern with Nsight Compute on this machine's GPU.
#
#   record.sh [RESULTS.txt]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
results=${1:-$here/recorded.txt}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# The columns, after the kernel's name.
metrics=(
  l1tex__t_requests_pipe_lsu_mem_global_op_{ld,st}.sum
  l1tex__t_sectors_pipe_lsu_mem_global_op_{ld,st}.sum
  l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{ld,st}.sum
  l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{ld,st}.sum
)

nvcc -std=c++20 -gencode arch=compute_80,code=sm_90 "$here"/{patterns.cu,run_all.cpp} -o "$work/patterns"
ncu --clock-control none --csv --print-units base --print-kernel-base function \
  --metrics "$(IFS=,; echo "${metrics[*]}")" --log-file "$work/log.csv" "$work/patterns"

awk -F '","' -v metrics="${metrics[*]}" '
  /^"ID"/ { for (i = 1; i <= NF; ++i) column[$i] = i }
  /^"[0-9]/ {
    kernel = $column["Kernel Name"]
    if (kernel != kernels[count]) kernels[++count] = kernel
    gsub(/[",]/, "", $NF)
    value[kernel, $column["Metric Name"]] = $NF
  }
  END {
    print "kernel", metrics
    columns = split(metrics, names, " ")
    for (k = 1; k <= count; ++k) {
      printf "%-28s", kernels[k]
      for (m = 1; m <= columns; ++m) printf " %5s", value[kernels[k], names[m]]
      print ""
    }
  }' "$work/log.csv" > "$work/table.txt"
cp "$work/table.txt" "$results"
