#!/usr/bin/env bash
# Runs clang-format, clang-tidy, shellcheck, biome, tsc, ruff and mypy on every file, or on those given.
# It needs clang 22, the first that reads CUDA 13's headers, and the build that ./warpcamp makes.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# What users stored with a release has to stay as they left it.
matching() {
  git ls-files -z --cached --others --exclude-standard "${files[@]}" ':!tests/release-*/*/*' |
    grep -zE "$1" || true
}
files=("${@:-.}")
cuda=$(dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")")

echo "clang-format"
matching '\.(cpp|hpp|cu|cuh)$' | xargs -0 -r clang-format-22 --dry-run --Werror

echo "shellcheck"
matching '(\.sh|^warpcamp|/run_autograder|^\.ci/run)$' | xargs -0 -r shellcheck --external-sources

echo "biome and tsc"
if [[ -n $(matching '\.(js|ts|css)$' | tr -d '\0') ]]; then
  biome ci --error-on-warnings .
  tsc --project tools/web
fi

echo "ruff and mypy"
matching '\.py$' | xargs -0 -r ruff check --quiet --no-cache
matching '\.py$' | xargs -0 -r ruff format --check --quiet --no-cache
mypy=(env MYPYPATH=benchmarks/pytorch mypy --cache-dir build/mypy)
# mypy refuses two files of one name, so each of a lab's scripts has a run to itself.
lab_script='^(labs|solutions)/.*\.py$'
matching '\.py$' | { grep -zvE "$lab_script|^tests/" || true; } | xargs -0 -r "${mypy[@]}"
matching "$lab_script" | xargs -0 -r -n 1 "${mypy[@]}"

# Host files are read as the build compiles them. Given no list of files, that is in whole units,
# so that the heavy headers are parsed once for each program and not once for each file.
echo "clang-tidy, host code"
./warpcamp --version >/dev/null
unity=ON
if (($# > 0)); then unity=OFF; fi
prefix=$(sed -n 's/^WARPCAMP_LIBRARY_PREFIX:PATH=//p' "${WARPCAMP_BUILD:-build/launcher}/CMakeCache.txt")
cmake -S . -B build/lint -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
  -DWARPCAMP_UNITY=$unity -DWARPCAMP_LIBRARY_PREFIX="$prefix" >/dev/null
if (($# > 0)); then
  matching '\.cpp$'
else
  sed -n 's/^ *"file": "\(.*\.c[px][px]\)",\?$/\1/p' build/lint/compile_commands.json |
    grep -vE '/(_deps|generated)/' | sort -u | tr '\n' '\0'
fi | xargs -0 -r -n 1 -P "$(nproc)" clang-tidy-22 --quiet -p build/lint \
  --config-file .clang-tidy --checks=-bugprone-suspicious-include

# clang cannot use nvcc's commands. Every lab's header has a name of its own, so one path serves all.
echo "clang-tidy, CUDA"
flags=(-x cuda -std=c++20 "--cuda-path=$cuda" --cuda-host-only --cuda-gpu-arch=sm_80 -nocudalib
  -fgpu-rdc -D_CG_CLUSTER_INTRINSICS_AVAILABLE
  -Wno-unknown-cuda-version -isystem "$cuda/include/cccl" -Iinclude -Itools -Itools/simulator/include)
flags+=(-Iinclude/warpcamp/simulated)
if command -v mpicxx >/dev/null; then
  for folder in $(mpicxx --showme:incdirs); do flags+=(-isystem "$folder" -DOMPI_SKIP_MPICXX); done
fi
for manifest in $(git ls-files --cached --others --exclude-standard '*/lab.json'); do
  flags+=("-I${manifest%/*}")
done
# The headers that every CUDA file gets are most of what a small one costs, so they are read once.
clang++-22 "${flags[@]}" -c -Xclang -emit-pch /dev/null -o build/lint/cuda.pch
tidy() { xargs -0 -r -P "$(nproc)" -I '{}' clang-tidy-22 --quiet '{}' -- "$@" "${flags[@]}"; }
matching '\.cu$' | { grep -zv /stdpar/ || true; } |
  tidy -Xclang -include-pch -Xclang build/lint/cuda.pch
# That lab needs the CCCL of the pip package nvidia-cuda-cccl, and those headers have the older one.
packages=$(python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
matching '/stdpar/.*\.cu$' | tidy -isystem "${WARPCAMP_CCCL:-$packages/nvidia/cu13/include/cccl}"
