#!/usr/bin/env bash
# For CI, as root on Debian with micromamba: runs containers/test.sh, after installing what that
# needs, unless the files that decide what is in the images are those that last passed it.
#
# A pass is recorded in containers/tested.sha256. Commit that, and CI need not repeat the build.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
record=containers/tested.sha256

digest() {
  git ls-files -z -- containers .dockerignore environment.yml CMakeLists.txt cmake \
    'tools/*CMakeLists.txt' ":!$record" | xargs -0 sha256sum | sha256sum
}

if [[ -e $record && $(<"$record") == "$(digest)" ]]; then
  echo "The images are not built: their recipes and the install rules are as they were when they last passed."
  exit
fi

if ! command -v buildah >/dev/null || ! command -v debootstrap >/dev/null; then
  apt-get --quiet update
  apt-get --quiet --yes install --no-install-recommends buildah curl debootstrap iproute2 python3
fi
if ! command -v apptainer >/dev/null; then
  # Not under the checkout, which an ordinary user may be unable to run programs from.
  tools=$(mktemp -d /var/tmp/warpcamp-apptainer-XXXXXX)
  trap 'rm -rf "$tools"' EXIT
  chmod 755 "$tools"
  micromamba create --yes --quiet --prefix "$tools/env" --override-channels --channel conda-forge apptainer
  PATH=$PATH:$tools/env/bin
fi

containers/test.sh student sif
digest >"$record"
