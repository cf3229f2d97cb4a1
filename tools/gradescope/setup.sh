#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image. Grading then builds nothing.
set -euo pipefail

source=${AUTOGRADER_ROOT:-/autograder}/source

# The launcher installs the toolchain with micromamba, which Gradescope's images lack.
if ! command -v nvcc >/dev/null; then bash "$source/course/containers/install.sh" micromamba; fi

bash "$source/course/warpcamp" autograde --rubrics "$source/rubrics" --prepare
