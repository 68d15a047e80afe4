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
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/setup-python@v6
      - uses: actions/setup-go@v6
        with:
          go-version: '1.27'
          cache: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/freshcorpus-ci
          key: tools-${{ hashFiles('.ci/run', '.python-version', 'examples/query/requirements.txt') }}
      - run: bash .ci/run
        shell: bash -el {0}
