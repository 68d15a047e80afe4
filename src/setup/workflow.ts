import { HOUR, MINUTE } from '../base/time.ts';
import { tightestMaxAge } from '../config/scope.ts';
import { referencesIn } from '../config/secrets.ts';
import type { Config } from '../config/types.ts';

export const WORKFLOW_FILE = '.github/workflows/freshcorpus.yml';

/** The longest even cron interval that is no longer than this. GitHub drops most runs at the top of the hour. */
export function cronFor(interval: number): string {
  const hours = [24, 12, 8, 6, 4, 3, 2, 1].find((step) => step * HOUR <= interval);
  if (hours) return hours === 24 ? '17 5 * * *' : `17 ${hours === 1 ? '*' : `*/${hours}`} * * *`;
  return `2-59/${[30, 20, 15, 10].find((step) => step * MINUTE <= interval) ?? 5} * * * *`;
}

/** The secrets that a config needs, each with the Action input that takes it, if one does. */
export function secretsOf({ sources, embedding, store }: Config): { name: string; input?: string }[] {
  const isIndexed = store.provider !== 'local';
  const providers = isIndexed ? [...(embedding.provider === 'openai' ? ['openai'] : []), store.provider] : [];
  const references = sources.flatMap(({ headers, proxy = '' }) =>
    [...Object.values(headers), proxy].flatMap(referencesIn),
  );
  return [
    ...providers.map((provider) => ({ name: `${provider.toUpperCase()}_API_KEY`, input: `${provider}-api-key` })),
    ...[...new Set(references)].map((name) => ({ name })),
  ];
}

/** Unquoted, a branch such as `1.10` would be a number. */
const yamlText = (text: string): string => (/^[a-z][\w./-]*$/i.test(text) ? text : JSON.stringify(text));

export function workflowFor(config: Config, trunk: string, action: string): string {
  const secret = (name: string): string => `\${{ secrets.${name} }}`;
  const block = (name: string, entries: string[]): string =>
    entries.length > 0 ? `\n        ${name}:${entries.map((entry) => `\n          ${entry}`).join('')}` : '';
  const secrets = secretsOf(config);
  const inputs = block(
    'with',
    secrets.flatMap(({ name, input }) => (input ? `${input}: ${secret(name)}` : [])),
  );
  const env = block(
    'env',
    secrets.flatMap(({ name, input }) => (input ? [] : `${name}: ${secret(name)}`)),
  );
  const branches = [...new Set([trunk, config.branch ?? trunk])].map(yamlText);
  // The Action reads the corpus from git, so only the config and the Action itself need checking out.
  const checkout = block('with', [...(branches.length > 1 ? [`ref: ${branches[0]}`] : []), 'sparse-checkout: .github']);

  return `name: freshcorpus

on:
  schedule:
    - cron: '${cronFor(tightestMaxAge(config.sources) / 2)}' # half the tightest max_age
  push: # indexes what was merged or edited
    branches: [${branches.join(', ')}]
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

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6${checkout}
      - uses: ${action}${inputs}${env}
`;
}
