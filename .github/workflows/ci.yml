name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container:
      image: debian:12
      # The tests leave orphans to be reaped, pass frames through shared memory, and need ptrace
      # for the leak checker.
      options: --init --shm-size 1g --cap-add SYS_PTRACE
    steps:
      # Without git the checkout is a plain folder, and the linters ask git for the files.
      - run: apt-get update -qq && apt-get install -qq --yes git ca-certificates
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }  # A test builds the released samples from the history.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
