#!/usr/bin/env bash
# Builds the images and uses each as a student would. It needs root, debootstrap, buildah and
# Apptainer, but no container engine, no image registry and no GPU.
#
#   containers/test.sh [IMAGE...]    student, sif, full, develop, bare or colab; the first two by default
#
# bare is no image of ours: it runs the README's two commands, on the last commit, in a Debian that
# has only micromamba and git. WARPCAMP_CUDA=12.6 makes that a test of the oldest toolkit too.
# colab runs a notebook's first steps in a Debian with Colab's compilers and no conda.
#
# The images go in a temporary folder. With IMAGE_FOLDER set they go there and stay, and those that
# are there already are tested without being built again. The SIF is built on the student image
# if that is there, and otherwise from the bare base, as a site would build it.
# Where the kernel allows no overlay mounts, set STORAGE_DRIVER=vfs.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "$0")")")
store=${IMAGE_FOLDER:-$(mktemp -d /var/tmp/warpcamp-images-XXXXXX)}
if [[ -z ${IMAGE_FOLDER:-} ]]; then trap 'rm -rf "$store"' EXIT; fi
mkdir -p "$store"
chmod 755 "$store"

most_student_bytes=2500000000
unknown_user=4242 # in no image's /etc/passwd
ordinary_user=$(id -u nobody)

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

buildah() {
  command buildah --root "$store/storage" --runroot "$store/run" \
    --storage-driver "${STORAGE_DRIVER:-overlay}" "$@"
}

has_image() { buildah inspect --type image "localhost/$1" >/dev/null 2>&1; }

as_ordinary_user() {
  setpriv --reuid "$ordinary_user" --regid "$(id -g nobody)" --clear-groups \
    env HOME="$store/home" APPTAINER_TMPDIR="$store/home" APPTAINER_DISABLE_CACHE=1 "$@"
}

# Stands in for the published base: a minimal Debian, micromamba, and this machine's certificates.
build_base() {
  if has_image base; then return; fi
  local folder=$store/base container
  rm -rf "$folder"
  debootstrap --variant=minbase bookworm "$folder" >/dev/null
  rm -r "$folder"/var/cache/apt/archives/*.deb "${folder:?}"/dev/*
  install "$(command -v micromamba)" "$folder/usr/local/bin/"
  install -D -m 644 /etc/ssl/certs/ca-certificates.crt "$folder/etc/ssl/certs/ca-certificates.crt"
  echo "ssl_verify: /etc/ssl/certs/ca-certificates.crt" |
    install -D -m 644 /dev/stdin "$folder/etc/conda/.condarc"
  printf '[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n' >"$folder/etc/pip.conf"
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$folder" /
  buildah commit --quiet --rm "$container" base >/dev/null
}

# build_image TARGET FLAGS...
build_image() {
  if has_image "$1"; then return; fi
  buildah bud --layers --isolation chroot --pull-never --file "$root/containers/Dockerfile" \
    --build-arg BASE=localhost/base --build-arg CUDA="${WARPCAMP_CUDA:-13.0}" --target "$1" --tag "$1" "${@:2}" "$root"
}

build_sif() {
  if [[ -e $store/home/warpcamp.sif ]]; then return; fi
  local start=base
  if has_image student; then start=student; fi
  install -d -o "$ordinary_user" "$store/home"
  rm -f "$store/start.tar"
  buildah push --quiet "$start" "docker-archive:$store/start.tar"
  chmod 644 "$store/start.tar"
  # A copy, as the checkout may be in a folder that only root can enter.
  install -d "$store/sources"
  tar --create --directory "$root" --exclude-from "$root/.dockerignore" --mode a+rX . |
    tar --extract --directory "$store/sources"
  (cd "$store/sources" && as_ordinary_user apptainer build --build-arg BOOTSTRAP=docker-archive \
    --build-arg BASE="$store/start.tar" --mksquashfs-args '-comp zstd -Xcompression-level 1' \
    "$store/home/warpcamp.sif" containers/warpcamp.def)
  rm "$store/start.tar"
}

# try_page COMMAND...: the command runs warpcamp in an image that shares this machine's loopback.
try_page() {
  local address port server
  port=$(python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])')
  coproc page { "$@" serve --port "$port"; }
  read -r -t 300 address <&"${page[0]}" || fail "the server should print its address"
  server=$(ss --no-header --listening --tcp --processes "sport = :$port" | grep -oP 'pid=\K\d+')
  local answers=0
  curl --silent --fail "${address}editor/codemirror.js" | grep -c CodeMirror >/dev/null && answers=$((answers + 1))
  curl --silent --json '{"lab": "saxpy"}' "${address}api/check" | grep -c '"verdict":"pass"' >/dev/null &&
    answers=$((answers + 1))
  kill "$server"
  wait || true
  ((answers == 2)) || fail "the page should have its editor, and check a file"
}

# try_course USER COMMAND...: the command runs warpcamp in an image, with $workspace bound.
try_course() {
  local user=$1 status=0 lab
  shift
  lab=$root/labs/essentials/saxpy
  rm -rf "$workspace"
  install -d -o "$user" "$workspace"

  "$@" check saxpy || status=$?
  ((status == 1)) || fail "the starter should fail with status 1, not $status"
  cmp "$lab/starter.cu" "$workspace/saxpy.cu" || fail "the starter did not outlive the container"

  cat "$lab/solution.cu" >"$workspace/saxpy.cu"
  "$@" check saxpy || fail "the solution should pass"
  cmp "$lab/solution.cu" "$workspace/saxpy.cu" || fail "the student's file changed"

  try_page "$@"

  "$@" new week-1/heat --course /workspace/mine
  "$@" check heat --solution --course /workspace/mine || fail "a lab of one's own should build"
  [[ -z $(find "$workspace" ! -uid "$user") ]] || fail "some files do not belong to the student"
}

in_container() {
  buildah run --isolation chroot --user "$unknown_user:$unknown_user" \
    --volume "$workspace:/workspace" "$container" -- "$@"
}

test_image() {
  local container files bytes
  container=$(buildah from --pull-never "localhost/$1")
  files=$(buildah mount "$container")
  bytes=$(du --summarize --bytes "$files" | cut -f1)
  echo "The $1 image holds $((bytes / 1000000)) MB."
  [[ -z $(find "$files" -name 'libcuda.so*' ! -path '*/stubs/*') ]] || fail "it holds a driver"
  try_course "$unknown_user" in_container warpcamp
  if [[ $1 == student ]]; then
    ((bytes <= most_student_bytes)) || fail "it should hold at most $most_student_bytes bytes"
  else
    install -m 644 "$root/containers/try-extras.sh" "$workspace/"
    in_container bash try-extras.sh || fail "something that the full image adds does not work"
  fi
  buildah rm "$container" >/dev/null
}

# Unpacked, because mounting a SIF needs FUSE, which build machines often lack.
in_sif() {
  as_ordinary_user env --chdir "$store/home" "$store/sources/containers/start" \
    --engine apptainer --unpack --image "$store/home/warpcamp.sif" --workspace "$workspace" "$@"
}

test_develop() {
  local container
  container=$(buildah from --pull-never localhost/develop)
  git clone --quiet --depth 1 "file://$root" "$(buildah mount "$container")/home/course"
  buildah run --isolation chroot --user 0 "$container" -- chown -R developer /home/course
  buildah run --isolation chroot "$container" -- \
    sh -c 'cd /home/course && ./warpcamp doctor && git status --short && test ! -e .deps' ||
    fail "the dev container does not build a checkout as it stands"
  buildah rm "$container" >/dev/null
}

test_bare() {
  local container
  container=$(buildah from --pull-never localhost/base)
  git clone --quiet --depth 1 "file://$root" "$(buildah mount "$container")/home/course"
  buildah run --isolation chroot "$container" -- sh -c \
    "apt-get -qq update && apt-get -qq -y install --no-install-recommends git >/dev/null &&
     useradd --create-home student && chown -R student /home/course"
  buildah run --isolation chroot --user student --env HOME=/home/student \
    --env "WARPCAMP_CUDA=${WARPCAMP_CUDA:-}" "$container" -- \
    sh -c 'cd /home/course && ./warpcamp && ./warpcamp test'
  buildah rm "$container" >/dev/null
}

test_colab() {
  local container
  container=$(buildah from --pull-never localhost/base)
  git clone --quiet --depth 1 "file://$root" "$(buildah mount "$container")/content/course"
  buildah run --isolation chroot "$container" -- bash -euc '
    apt-get -qq update && apt-get -qq -y install --no-install-recommends g++-11 git make >/dev/null
    ln -s g++-11 /usr/bin/g++ && ln -s gcc-11 /usr/bin/gcc
    micromamba create --yes --quiet --prefix /opt/colab --override-channels --channel conda-forge \
      cuda-version=12.8 cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-nvtx-dev libcurand-dev cmake=3.31
    rm /usr/local/bin/micromamba
    ln -s /opt/colab/bin/cmake /usr/local/bin/ && ln -s /opt/colab /usr/local/cuda
    cd /content/course
    if ./warpcamp --version; then exit 1; fi
    tools/colab.sh && ./warpcamp check saxpy --solution' || fail "a notebook cannot set itself up on Colab"
  buildah rm "$container" >/dev/null
}

workspace="$store/my work"
(($# > 0)) || set -- student sif
build_base
for image in "$@"; do
  case $image in
    student)
      build_image student
      test_image student
      ;;
    full)
      build_image student
      build_image full --build-arg STUDENT=localhost/student
      test_image full
      ;;
    sif)
      build_sif
      try_course "$ordinary_user" in_sif
      ;;
    develop)
      build_image student
      build_image develop --build-arg STUDENT=localhost/student
      test_develop
      ;;
    bare) test_bare ;;
    colab) test_colab ;;
    *) fail "there is no image called $image" ;;
  esac
  echo "Passed: $image, after $SECONDS s."
done
