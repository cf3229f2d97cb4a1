name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

jobs:
  all:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - name: Make room for the toolkit and the images
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/hostedtoolcache
      - name: Build a Debian 12 with the CUDA toolkit
        run: docker build --tag ci - <.ci/Dockerfile
      # Tests start sandboxes and build images, which takes namespaces and a /var/tmp that is no overlay.
      - name: .ci/run
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo chown -R root .
          docker run --rm --privileged --env CI --volume /var/tmp --volume "$PWD:/checkout" ci /checkout/.ci/run
