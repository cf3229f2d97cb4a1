#!/usr/bin/env bash
# Lints both container definitions, and the scripts beside them. Needs hadolint and shellcheck.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
definition=containers/warpcamp.def

fail() {
  echo "$definition: $*" >&2
  exit 1
}

section() { sed -n "/^%$1\$/,/^%/{/^%/!p}" "$definition"; }

hadolint containers/Dockerfile .ci/Dockerfile
shellcheck --external-sources containers/start containers/*.sh

# Apptainer has no linter, and finds these mistakes only in the course of a build.
for header in Bootstrap From; do
  grep -q "^$header: " "$definition" || fail "there is no $header line"
done
if grep '^%' "$definition" | grep -vxE '%(arguments|setup|files|post|environment|runscript|test|labels|help)'; then
  fail "that section is unknown"
fi
diff <(grep -oP '{{ \K\w+' "$definition" | sort -u) <(section arguments | grep -oP '^ *\K\w+(?==)' | sort) ||
  fail "the arguments that it uses (<) are not those that it gives defaults (>)"
for name in setup post environment runscript; do
  section "$name" | sed 's/{{ \(\w*\) }}/\1/g' | shellcheck --shell=sh - || fail "see %$name"
done

# The two must stay one image.
for fact in 'BASE=debian\S+' 'CUDA=13\S+' 'PATH=/opt/\S+'; do
  [[ $(grep -oP "$fact" "$definition") == "$(grep -oP "$fact" containers/Dockerfile)" ]] ||
    fail "it differs from the Dockerfile in $fact"
done
