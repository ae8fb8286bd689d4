name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Run every check
        if: runner.os == 'Linux'
        # The real clients run in user namespaces, which Ubuntu restricts.
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - name: Run the tests that need no network namespace
        if: runner.os == 'macOS'
        run: cargo test --locked

  release:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Check that the tag is the crate's version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"
      - run: .ci/release
      - name: Try the static binary
        if: runner.os == 'Linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/verify-release
      - uses: actions/upload-artifact@v4
        with:
          name: capt-hook-${{ runner.os }}-${{ runner.arch }}
          path: target/dist/
          if-no-files-found: error
