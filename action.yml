name: freshcorpus
description: Keep a RAG index true to the web sites it was built from. Crawl to Markdown in git, and re-embed only what changed.
branding:
  icon: refresh-cw
  color: green

inputs:
  command:
    description: refresh, crawl, index, verify or status. On a push or a pull request, refresh only indexes, unless it is a dry run.
    default: refresh
  source:
    description: Only this source.
  url:
    description: Only these pages (separated by white space), and new pages that they link to.
  due:
    description: Only pages whose contract would lapse before the next scheduled run.
    default: 'false'
  full:
    description: Fetch and convert every page, whatever its validators say.
    default: 'false'
  accept:
    description: Take what the gate would hold.
    default: 'false'
  rebuild:
    description: Empty the store and embed everything anew.
    default: 'false'
  repair:
    description: With verify, mend what differs.
    default: 'false'
  dry-run:
    description: Say what would be done, and do none of it.
    default: 'false'
  issue:
    description: 'Keep one issue open while a freshness contract is breached. Needs the permission "issues: write".'
    default: 'false'
  token:
    description: Pushes commits and opens pull requests.
    default: ${{ github.token }}
  openai-api-key:
    description: In place of OPENAI_API_KEY.
  weaviate-api-key:
    description: In place of WEAVIATE_API_KEY.
  pinecone-api-key:
    description: In place of PINECONE_API_KEY.

outputs:
  changed:
    description: true if a page changed, in the corpus or in a pull request; else false.
  pages-added:
    description: A number.
  pages-changed:
    description: A number.
  pages-moved:
    description: A number.
  pages-removed:
    description: A number.
  pages-held:
    description: A number.
  pages-failed:
    description: A number.
  chunks-embedded:
    description: A number.
  tokens-embedded:
    description: A number.
  commit:
    description: The last commit that this run pushed to the corpus branch, or empty.
  pull-request:
    description: The address of the first open pull request, or empty.
  pull-requests:
    description: A JSON object of every open pull request's address, by source.
  report:
    description: The path of a JSON file with the whole report.

runs:
  using: node24
  main: dist/action.js
