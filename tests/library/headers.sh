#!/usr/bin/env bash
# Compiles each public header alone, and links two copies of all of them into one program.
set -euo pipefail
include=$1 nvcc=$2 compiler=$3
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

objects=()
while IFS= read -r header; do
  name=${header//[\/.]/_}
  echo "#include <$header>" >"$name.txt"
  language=c++
  if [[ $header == *.cuh ]]; then language=cu; fi
  # NCCL and NVSHMEM are optional, so the simulator's headers stand in for theirs.
  "$nvcc" -ccbin "$compiler" -std=c++20 -Wno-deprecated-gpu-targets -x "$language" \
    -I"$include" -I"$include/warpcamp/simulated" \
    -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror,-Wno-missing-field-initializers \
    -c "$name.txt" -o "$name.o"
  # A definition that is not inline clashes with itself in the second copy. An object with
  # kernels cannot be linked twice, but each .cuh header is in warpcamp.cuh's object as well.
  objects+=("$name.o")
  if [[ $language == c++ ]]; then cp "$name.o" "$name-again.o" && objects+=("$name-again.o"); fi
done < <(find "$include" -type f -printf '%P\n')

echo 'int main() {}' >main.cpp
"$nvcc" -ccbin "$compiler" -Wno-deprecated-gpu-targets main.cpp "${objects[@]}" -o program
./program
