#!/usr/bin/env bash
# Builds and runs consumer/, which gets the library in the given way and may find none of the
# suite's dependencies. Further arguments are CMake's.
set -euo pipefail
way=$1 checkout=$2 cmake=$3
shift 3
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

flags=("$@" --no-warn-unused-cli)
for package in Catch2 benchmark fmt CLI11 nlohmann_json; do
  flags+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

mkdir source
cp -r "$checkout"/{CMakeLists.txt,cmake,include} source
case $way in
  find_package)
    "$cmake" -S source -B library "${flags[@]}" -DWARPCAMP_SUITE=OFF
    "$cmake" --install library --prefix "$PWD/prefix"
    rm -rf source library
    # Those headers need the checker, which is no part of the library.
    [[ -z $(find prefix -name lab -o -name learn) ]] || exit 1
    ;;
  FetchContent)
    git -C source init --quiet --initial-branch main
    git -C source add .
    git -C source -c user.name=test -c user.email=test@example.invalid commit --quiet -m Library
    ;;
esac

"$cmake" -S "$checkout/tests/library/consumer" -B build "${flags[@]}" -DWAY="$way" \
  -DSOURCE="$PWD/source" -DCMAKE_PREFIX_PATH="$PWD/prefix"
"$cmake" --build build
build/host_only
# Status 3 is the example's answer to a machine without a GPU.
build/example || [[ $? == 3 ]]
