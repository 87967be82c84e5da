name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 35
    env:
      CHROMIUM: /usr/bin/google-chrome
      FIREFOX: /usr/bin/firefox
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install --profile minimal --component clippy,rustfmt "$RUSTUP_TOOLCHAIN"
      - run: sudo apt-get update && sudo apt-get install --yes tmux iproute2
      - name: Allow the tests their namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: cargo test --locked
      - if: runner.os == 'macOS'
        run: scripts/test-install --debug
      - if: runner.os == 'Windows'
        run: |
          export USERPROFILE="$RUNNER_TEMP" APPDATA="$RUNNER_TEMP" LOCALAPPDATA="$RUNNER_TEMP"
          target/debug/carrycost demo --save demo.jsonl
          echo '{"transcript_path": "demo.jsonl"}' | target/debug/carrycost statusline | grep opus
          mkdir "$RUNNER_TEMP/Jo's bin" "$RUNNER_TEMP/.claude" "$RUNNER_TEMP/.codex"
          cp target/debug/carrycost.exe "$RUNNER_TEMP/Jo's bin"
          "$RUNNER_TEMP/Jo's bin/carrycost" install --yes
          target/debug/carrycost doctor
