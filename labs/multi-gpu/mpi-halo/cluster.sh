#!/usr/bin/env bash
#SBATCH --job-name=mpi-halo
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=10
#
# Runs your file on one GPU and then on all that the job has, with a rank for each. Submit it from
# Warpcamp's top folder, with nvcc and Open MPI on the PATH. Flags to sbatch override those above.
#
#   sbatch labs/multi-gpu/mpi-halo/cluster.sh work/mpi-halo.cu [SIDE [SWEEPS]]
set -euo pipefail

file=${1:?Say which file to run, such as work/mpi-halo.cu}
side=${2:-16384}
sweeps=${3:-901}
ranks=${SLURM_NTASKS:?Start this with sbatch}
lab=$(echo labs/*/*-mpi-halo)

# Every node has to see the program, so it is not built in /tmp.
build=$(mktemp -d "$(dirname "$file")/mpi-halo-XXXXXX")
trap 'rm -r "$build"' EXIT
nvcc -ccbin mpicxx -std=c++20 -O3 -arch=native -DOMPI_SKIP_MPICXX -I include -I "$lab" \
  "$file" "$lab/cluster_main.cpp" -o "$build/plate"

# mpirun learns from Slurm which nodes the job has.
alone=$(mpirun -n 1 "$build/plate" "$side" "$sweeps")
echo "$alone"
mpirun -n "$ranks" "$build/plate" "$side" "$sweeps" "${alone##* }"
