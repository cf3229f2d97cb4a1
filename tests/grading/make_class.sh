#!/usr/bin/env bash
# make_class.sh DIR SIZE: writes a class's saxpy files, all different, as Canvas names them.
#   DIR/submissions/   the files
#   DIR/expected.csv   student,verdict,score,finding
#   DIR/export.csv     a gradebook to fill in
# Every file in class/ is used once, and again for each further hundred students. Each is the body
# of lab::saxpy, after a comment with the right grade. The other students are right or slip up.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
course=$(readlink -f "$here/../..")
folder=$(readlink -f "$1")
size=$2
kinds=("$here"/class/*.txt)
common=(right right right strided right no-bounds-check right right syntax-error right)

mkdir -p "$folder/submissions"
printf 'Student,ID,Section,Saxpy (7)\r\n    Points Possible,,,10.00\r\n' >"$folder/export.csv"
for ((i = 0; i < size; i++)); do
  body=${kinds[i % 100]:-$here/class/${common[i % 10]}.txt}
  student=$(printf 'student%03d' "$i")
  {
    sed -n '/^#/p' "$body"
    cat <<CUDA
#include "saxpy.hpp"

__global__ void kernel_$i(float a, const float* x, float* y, size_t first, size_t n, size_t step) {
  const size_t i = first + (size_t{blockIdx.x} * blockDim.x + threadIdx.x) * step;
  if (i < n) y[i] += a * x[i];
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  const auto launch = [&](size_t first, size_t end, size_t step) {
    kernel_$i<<<(n + 255) / 256, 256, 0, gpu.stream>>>(a, x, y, first, end, step);
  };
$(sed '/^#/d' "$body")
}
CUDA
  } | sed "s|@COURSE@|$course|g; s|@CLASS@|$folder|g" \
    >"$folder/submissions/${student}_$((1000 + i))_$((5000 + i))_saxpy.cu"
  echo "$student,$(sed -n 's|^// grade: ||p' "$body")"
  printf '%s,%d,A,\r\n' "$student" $((1000 + i)) >>"$folder/export.csv"
done >"$folder/expected.csv"
