# One job for each source. Use it in place of the workflow that `freshcorpus init` wrote, and list your sources below.
name: freshcorpus

on:
  schedule:
    - cron: '17 */12 * * *'
  push:
    branches: [main]
    paths: [corpus/**, freshcorpus.yml]
  repository_dispatch:
    types: [content_changed, page_removed]
  workflow_dispatch:
    inputs:
      source: {description: Only this source}
      url: {description: Only this page}
      accept: {description: Take what the gate holds, type: boolean}
      full: {description: Fetch every page whole, type: boolean}
      rebuild: {description: Empty the store and embed everything anew, type: boolean}

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: freshcorpus

env:
  OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
  WEAVIATE_API_KEY: ${{ secrets.WEAVIATE_API_KEY }}

jobs:
  source:
    # A push or a dispatch is small work, which the last job does alone.
    if: github.event_name == 'schedule' || (github.event_name == 'workflow_dispatch' && !inputs.rebuild)
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      max-parallel: 6
      matrix:
        source: [docs, pricing]
    steps:
      - uses: actions/checkout@v6
        with:
          sparse-checkout: .github
      - uses: ./.github/actions/freshcorpus
        with:
          source: ${{ matrix.source }}

  # After the matrix, this indexes what belongs to no job: folders written by hand, and sources that were removed.
  rest:
    needs: source
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          sparse-checkout: .github
      - uses: ./.github/actions/freshcorpus
        with:
          command: ${{ needs.source.result == 'skipped' && 'refresh' || 'index' }}
      # Fails if a source was left out of the matrix.
      - if: github.event_name == 'schedule'
        uses: ./.github/actions/freshcorpus
        with:
          command: status
