name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  CARGO_INCREMENTAL: "0"
  # The `rust-version` of Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  everything:
    name: Tests, linters and peers on Debian
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - uses: mamba-org/setup-micromamba@v2
      - run: >-
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          --component clippy,rustfmt --target wasm32-unknown-unknown
      - run: .ci/run

  test:
    name: Test on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test
        env:
          WAYFIELD_NEEDS_JS: "1"

  build:
    name: Build for ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs the glibc that it was made with, so these are older than the tests' systems.
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2022, target: x86_64-pc-windows-msvc }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the command, and try it
        run: |
          cargo install --locked --path crates/wayfield-cli --target-dir target --root package --no-track
          package/bin/wayfield maze examples/maze.txt
          cp LICENSE-APACHE LICENSE-MIT README.md package
      - name: Build libwayfield, with its headers and package files
        run: |
          cmake -S crates/wayfield-c -B target/c
          cmake --build target/c --config Release
          cmake --install target/c --config Release --prefix package
      - name: Solve the maze with it, shared and static
        run: |
          cmake -S tests/c/programs -B target/maze -DCMAKE_PREFIX_PATH="$PWD/package"
          cmake --build target/maze --config Release
          PATH=$PWD/package/bin:$PATH ctest --test-dir target/maze -C Release --output-on-failure
      - name: Build the wheel, and try it
        run: scripts/wheel
      - name: Pack the programs, which an artifact would strip of their permissions
        run: tar -czf "dist/wayfield-${{ matrix.target }}.tar.gz" -C package .
      - uses: actions/upload-artifact@v4
        with:
          name: wayfield-${{ matrix.target }}
          path: dist
          if-no-files-found: error
