#!/usr/bin/env bash
# Installs Warpcamp in a Debian 12 image. The Dockerfile and the Apptainer
# definition both run it, as root:
#
#   install.sh micromamba  that alone, which installs the rest
#   install.sh toolchain   nvcc and g++
#   install.sh student     those, and the course, built
#   install.sh develop     those, and the tools and libraries that build a checkout
#   install.sh full        those, and the optional libraries and languages, MPI, profilers, JupyterLab
#
# WARPCAMP_CUDA chooses the toolkit: 13.0, or 12.9 for drivers from 525 on.
#
# A step that the base image has had already is left out. No step installs a driver, which comes
# from the host, or chooses a GPU: a lab is compiled when it is checked, for the GPU at hand.
set -euo pipefail

source_folder=$(dirname "$(dirname "$(readlink -f "$0")")")
cuda=${WARPCAMP_CUDA:-13.0}
toolchain=/opt/toolchain
prefix=/opt/warpcamp
finished=/var/lib/warpcamp

scratch=$(mktemp -d /var/warpcamp-XXXXXX)
trap 'rm -rf "$scratch"' EXIT
export CONDA_OVERRIDE_CUDA="" # The driver of the machine that builds says nothing of the one that runs.
export MAMBA_ROOT_PREFIX=$scratch/mamba HOME=$scratch PATH=$toolchain/bin:$PATH

# Prints the packages of environment.yml from one heading to another, or to the end.
packages() {
  sed -n "s/cuda-version.*/cuda-version=$cuda/; /# $1/,/# ${2:-the end}/s/^  - //p" "$source_folder/environment.yml"
}

# apt cannot change to a user of its own in an Apptainer build without root.
apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes -o APT::Sandbox::User=root)

conda_forge() { micromamba "$@" --yes --quiet --override-channels --channel conda-forge; }

install_micromamba() {
  if command -v micromamba >/dev/null; then return; fi
  "${apt[@]}" update
  "${apt[@]}" install --no-install-recommends ca-certificates curl
  curl --fail --silent --show-error --location --output /usr/local/bin/micromamba \
    "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-$(uname -m | sed s/x86_//)"
  chmod +x /usr/local/bin/micromamba
}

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
  conda_forge install --prefix "$tools" --no-deps nbclassic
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
  conda_forge install --prefix "$toolchain" "cuda-version=$cuda" "${wanted[@]}" git
  conda_forge install --prefix "$toolchain" --no-deps nbclassic
  useradd --create-home --uid 1000 --non-unique developer
}

install_extras() {
  # libcudnn-dev is the library and its headers; the package called cudnn would add nothing we use.
  conda_forge install --prefix "$toolchain" "cuda-version=$cuda" \
    libcublas-dev libcusparse-dev libcudnn-dev libcufft-dev nccl nsight-compute openmpi jupyterlab \
    cuda-nvrtc libnvjitlink pip
  # These take CUDA from the toolchain. PyTorch would bring 3 GB of its own, and is left out.
  pip install --quiet --no-cache-dir "cuda-bindings==${cuda%.*}.*" 'numba-cuda==0.30.*' 'triton==3.9.*' \
    "cupy-cuda${cuda%.*}x" nvidia-cuda-cccl
  pip install --quiet --no-cache-dir --no-deps "nvidia-nvshmem-cu${cuda%.*}"
  # Nsight Compute's package holds the command line of Nsight Systems as well.
  ln -s "$toolchain"/nsight-compute-*/host/target-linux-*/nsys /usr/local/bin/
  # There is no compute-sanitizer for CUDA 13.0, and the next one cannot share its environment.
  conda_forge create --prefix /opt/sanitizer "cuda-version=${cuda/13.0/13.1}" cuda-sanitizer-api
  printf '#!/bin/sh\nexec /opt/sanitizer/bin/compute-sanitizer "$@"\n' >/usr/local/bin/compute-sanitizer
  chmod 755 /usr/local/bin/compute-sanitizer

  "${apt[@]}" update
  local offloading=(g++-12 gcc-12-offload-nvptx gfortran-12)
  # Debian 12 has none for Arm.
  if ! apt-cache show gcc-12-offload-nvptx >/dev/null 2>&1; then offloading=(); fi
  "${apt[@]}" install --no-install-recommends bubblewrap "${offloading[@]}"
  "${apt[@]}" clean
  rm -rf /var/lib/apt/lists/*
}

case ${1:-} in
  micromamba) steps=() ;;
  toolchain) steps=(toolchain) ;;
  student) steps=(toolchain course) ;;
  develop) steps=(toolchain course develop) ;;
  full) steps=(toolchain course extras) ;;
  *) echo "Usage: install.sh micromamba|toolchain|student|develop|full" >&2 && exit 2 ;;
esac
mkdir -p "$finished"
install_micromamba
for step in "${steps[@]}"; do
  if [[ -e $finished/$step ]]; then continue; fi
  "install_$step"
  touch "$finished/$step"
done
