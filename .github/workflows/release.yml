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
      - run: rustup toolchain install --profile minimal --target "$TARGET" "$RUSTUP_TOOLCHAIN"
      - run: cargo build --locked --release --bin carrycost --target "$TARGET"
      - run: tar -czf "carrycost-$TARGET.tar.gz" LICENSE README.md -C "target/$TARGET/release" "carrycost$SUFFIX"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: carrycost-*.tar.gz

  javascript:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm --prefix www ci
      - run: npm --prefix www run pkg -- --check
      - run: npm --prefix www run vsix
      - run: npm pack ./pkg && cp www/dist/carrycost.vsix pkg/viewer.html .
      - uses: actions/upload-artifact@v4
        with:
          name: javascript
          path: |
            carrycost-*.tgz
            carrycost.vsix
            viewer.html

  draft:
    if: github.ref_type == 'tag'
    needs: [binary, javascript]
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
