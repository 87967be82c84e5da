name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-14, target: aarch64-apple-darwin }
          - { os: macos-14, target: x86_64-apple-darwin }
          - { os: windows-2022, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag names this version, since cargo-binstall goes by it
        if: github.ref_type == 'tag'
        run: grep "^version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install --profile minimal --target "$TARGET" "$RUSTUP_TOOLCHAIN"
      - if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: sudo apt-get update && sudo apt-get install -y valgrind
      - run: scripts/build-release "$TARGET"
      - run: tar -czf "carrycost-$TARGET.tar.gz" LICENSE README.md -C "target/$TARGET/dist" "carrycost$SUFFIX"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: carrycost-*.tar.gz

  packages:
    needs: binary
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm --prefix www ci
      - run: npm --prefix www run pkg -- --check
      - run: npm --prefix www run vsix
      - uses: actions/download-artifact@v4
        with:
          path: binaries
      - name: Pack the npm packages
        run: |
          binaries=()
          for target in binaries/*; do
            mkdir "$target/unpacked"
            tar -xzf "$target"/*.tar.gz -C "$target/unpacked"
            binaries+=("${target#binaries/}=$(echo "$target"/unpacked/carrycost*)")
          done
          node www/npm/pack.mjs release "${binaries[@]}"
      - name: Pack the plugin with its marketplace
        run: tar -czf release/carrycost-plugin.tar.gz .claude-plugin plugin
      - name: Pack the crate, with the address at which cargo-binstall looks for binaries
        run: |
          rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
          sed -i "/^\[package\]$/a repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" Cargo.toml
          cargo package --locked --no-verify --allow-dirty
      - run: cp target/package/carrycost-*.crate www/dist/carrycost.vsix pkg/viewer.html release
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: release

  draft:
    if: github.ref_type == 'tag'
    needs: [binary, packages]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum carrycost* viewer.html > SHA256SUMS.txt
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft ./*
        env:
          GH_TOKEN: ${{ github.token }}
