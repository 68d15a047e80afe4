name: freshcorpus

on:
  schedule:
    - cron: '17 5 * * *'
  repository_dispatch:
    types: [content_changed, page_removed]
  workflow_dispatch:
    inputs:
      url: {description: Only this page}
      accept: {description: Take what the gate holds, type: boolean}
      full: {description: Fetch every page whole, type: boolean}

permissions:
  contents: write

concurrency:
  group: freshcorpus

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - name: Serve the example site
        run: |
          node examples/serve.ts &
          curl --silent --fail --retry 10 --retry-connrefused --retry-delay 1 --output /dev/null http://127.0.0.1:8471/
      - uses: ./
