name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: rust:1.95-bookworm
      # mmdebstrap mounts /proc and /dev while it builds the bench's disk.
      options: --privileged
    env:
      CABINET_BENCH_CACHE: /var/cache/cabinet-bench
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: ${{ env.CABINET_BENCH_CACHE }}
          key: bench-${{ hashFiles('Cargo.lock', 'tests/vm/build*', 'tests/vm/kernel.options') }}
          restore-keys: bench-
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: |
          git config --global safe.directory "$PWD"
          rustup component add clippy rustfmt
          .ci/run ${{ github.event_name == 'push' && 'all' || '' }}

  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # Bookworm's C library is the oldest that the packages must run with.
    container: rust:1.95-bookworm
    strategy:
      matrix:
        include:
          - { architecture: amd64, target: x86_64-unknown-linux-gnu, compiler: gcc }
          - { architecture: arm64, target: aarch64-unknown-linux-gnu, compiler: crossbuild-essential-arm64 }
          - { architecture: armhf, target: armv7-unknown-linux-gnueabihf, compiler: crossbuild-essential-armhf }
    steps:
      - uses: actions/checkout@v5
      - run: |
          git config --global safe.directory "$PWD"
          apt-get update
          apt-get install -y --no-install-recommends qemu-user ${{ matrix.compiler }}
          rustup target add ${{ matrix.target }}
          deploy/build-deb --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: arcade-cabinet-${{ matrix.architecture }}
          path: target/debian/*.deb
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - run: |
          if [ ! -e "release/arcade-cabinet_${GITHUB_REF_NAME#v}_arm64.deb" ]; then
            echo "error: the tag must be v and the version in Cargo.toml" >&2
            exit 1
          fi
          address=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          notes=$(deploy/make-release release "$address")
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "$notes" release/*
