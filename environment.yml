# Everything that Warpcamp needs. ./warpcamp installs it under .deps/ when the machine lacks it:
# all of it without a working nvcc, and otherwise only the libraries at the end.
# conda takes the newest CUDA that the driver allows.
# The launcher and containers/install.sh pick packages by the three headings.
# They add nbclassic without its dependencies, for the CodeMirror in it.
name: warpcamp
channels:
  - conda-forge
  - nodefaults
dependencies:
  # compilers
  - cuda-version>=12.9,<13.1
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cccl
  - cuda-nvtx-dev
  - libcurand-dev
  - gxx=14
  - binutils
  # build tools
  - cmake>=3.25
  - ninja
  # libraries
  - benchmark
  - catch2=3.8.0
  - cli11
  - fmt
  - nlohmann_json
  - cmark-gfm
  - libgd
  - libutf8proc
  - xxhash
  - pcre2
  - libarchive
  - libjpeg-turbo
  - libpng
  - zlib
  - cpp-httplib
