#!/usr/bin/env bash
# Installs Warpcamp in a Debian 12 image that has micromamba. The Dockerfile and the Apptainer
# definition both run it, as root:
#
#   install.sh toolchain   nvcc and g++
#   install.sh student     those, and the course, built
#   install.sh develop     those, and the tools and libraries that build a checkout
#   install.sh full        those, and the optional libraries, MPI, offloading, profilers, JupyterLab
#
# A step that the base image has had already is left out. No step installs a driver, which comes
# from the host, or chooses a GPU: a lab is compiled when it is checked, for the GPU at hand.
set -euo pipefail

source_folder=$(dirname "$(dirname "$(readlink -f "$0")")")
toolchain=/opt/toolchain
prefix=/opt/warpcamp
finished=/var/lib/warpcamp

scratch=$(mktemp -d /var/warpcamp-XXXXXX)
trap 'rm -rf "$scratch"' EXIT
export MAMBA_ROOT_PREFIX=$scratch/mamba HOME=$scratch PATH=$toolchain/bin:$PATH

# Prints the packages of environment.yml from one heading to another, or to the end.
packages() { sed -n "/# $1/,/# ${2:-the end}/s/^  - //p" "$source_folder/environment.yml"; }

conda_forge() { micromamba "$@" --yes --quiet --override-channels --channel conda-forge; }

install_toolchain() {
  local compilers
  mapfile -t compilers < <(packages compilers 'build tools')
  conda_forge create --prefix "$toolchain" "${compilers[@]}"
}

# What is needed only to build stays in the scratch folder. The installation takes the few shared
# libraries that it loads along with it.
install_course() {
  local tools=$scratch/tools wanted
  mapfile -t wanted < <(packages 'build tools')
  conda_forge create --prefix "$tools" "${wanted[@]}"
  PATH=$PATH:$tools/bin CXX=$toolchain/bin/g++ "$tools/bin/cmake" -G Ninja \
    -S "$source_folder" -B "$scratch/build" -DCUDAToolkit_ROOT="$toolchain" \
    -DWARPCAMP_LIBRARY_PREFIX="$tools" -DWARPCAMP_FETCH=OFF -DWARPCAMP_TESTS=OFF
  "$tools/bin/cmake" --build "$scratch/build" --target warpcamp_programs --parallel "$(nproc)"
  "$tools/bin/cmake" --install "$scratch/build" --prefix "$prefix" --strip >/dev/null
  chmod -R a+rX "$prefix"
  install -d -m 1777 /workspace
}

install_develop() {
  local wanted
  mapfile -t wanted < <(packages 'build tools')
  conda_forge install --prefix "$toolchain" "$(packages compilers | grep '^cuda-version')" "${wanted[@]}" git
  useradd --create-home --uid 1000 --non-unique developer
}

install_extras() {
  # libcudnn-dev is the library and its headers; the package called cudnn would add nothing we use.
  conda_forge install --prefix "$toolchain" "$(packages compilers | grep '^cuda-version')" \
    libcublas-dev libcusparse-dev libcudnn-dev nccl nsight-compute openmpi jupyterlab
  # Nsight Compute's package holds the command line of Nsight Systems as well.
  ln -s "$toolchain"/nsight-compute-*/host/target-linux-x64/nsys /usr/local/bin/
  # There is no compute-sanitizer for CUDA 13.0, and the next one cannot share its environment.
  conda_forge create --prefix /opt/sanitizer cuda-version=13.1 cuda-sanitizer-api
  printf '#!/bin/sh\nexec /opt/sanitizer/bin/compute-sanitizer "$@"\n' >/usr/local/bin/compute-sanitizer
  chmod 755 /usr/local/bin/compute-sanitizer

  # apt cannot change to a user of its own in an Apptainer build without root.
  local apt=(apt-get --quiet --yes -o APT::Sandbox::User=root)
  "${apt[@]}" update
  DEBIAN_FRONTEND=noninteractive "${apt[@]}" install --no-install-recommends \
    bubblewrap g++-12 gcc-12-offload-nvptx
  "${apt[@]}" clean
  rm -rf /var/lib/apt/lists/*
}

case ${1:-} in
  toolchain) steps=(toolchain) ;;
  student) steps=(toolchain course) ;;
  develop) steps=(toolchain course develop) ;;
  full) steps=(toolchain course extras) ;;
  *) echo "Usage: install.sh toolchain|student|develop|full" >&2 && exit 2 ;;
esac
mkdir -p "$finished"
for step in "${steps[@]}"; do
  if [[ -e $finished/$step ]]; then continue; fi
  "install_$step"
  touch "$finished/$step"
done
