#!/usr/bin/env bash
# A notebook's first cell runs this. Colab has nvcc, an old g++ and no conda, but it gives us root.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")

if ((EUID == 0)) && command -v apt-get >/dev/null && [[ ! -e $root/build/launcher/.configured ]]; then
  packages=(ninja-build libbenchmark-dev libcli11-dev libfmt-dev nlohmann-json3-dev libarchive-dev
    libcmark-gfm-dev libcmark-gfm-extensions-dev libgd-dev libjpeg-dev libpcre2-dev libpng-dev
    libutf8proc-dev libxxhash-dev zlib1g-dev)
  if (($(g++ -dumpversion | cut -d . -f 1) < 12)); then packages+=(g++-12); fi
  echo "Installing a compiler and small libraries..."
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq --yes install --no-install-recommends "${packages[@]}" >/dev/null
fi
WARPCAMP_CMAKE_FLAGS=-DWARPCAMP_TESTS=OFF exec "$root/warpcamp" doctor
