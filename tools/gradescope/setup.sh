#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image. Grading then builds nothing.
set -euo pipefail

source=${AUTOGRADER_ROOT:-/autograder}/source

# The launcher installs the toolchain with micromamba, which Gradescope's images lack.
if ! command -v nvcc >/dev/null && ! command -v micromamba >/dev/null; then
  apt-get update
  apt-get install --yes --no-install-recommends ca-certificates curl
  curl --fail --silent --show-error --location --output /usr/local/bin/micromamba \
    https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
  chmod +x /usr/local/bin/micromamba
fi

bash "$source/course/warpcamp" autograde --rubrics "$source/rubrics" --prepare
