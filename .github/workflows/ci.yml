name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux with the real hosts, Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: actions/cache@v4
        with:
          path: .cache/hosts
          key: hosts-${{ hashFiles('test/rig/packages/package-lock.json') }}
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  other-systems:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash # PowerShell takes the `--` out of a script's arguments, and there npm is a script.
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Set up, check and uninstall in a home with a space and Chinese characters
        run: |
          node scripts/ready.mjs
          export HOME="$RUNNER_TEMP/张 三" USERPROFILE="$RUNNER_TEMP/张 三"
          mkdir "$HOME"
          node dist/bin/ctxkit.cjs setup claude-code codex zcode dsh --yes
          node dist/bin/ctxkit.cjs doctor
          node dist/bin/ctxkit.cjs uninstall --yes
      # The real hosts are pinned for Linux alone.
      - run: npm test -- --project product
