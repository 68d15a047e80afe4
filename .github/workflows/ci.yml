name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/freshcorpus-ci
          key: tools-${{ hashFiles('.ci/run', 'examples/query/requirements.txt') }}
      - run: bash .ci/run
        shell: bash -el {0}
