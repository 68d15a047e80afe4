import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { writeTypes } from '../../scripts/types.ts';
import { DEFAULT_MODEL, hubFile, TOKENIZER, WEIGHTS } from '../../src/embed/model-files.ts';
import { connect } from '../mcp/support.ts';
import { bundleFile } from '../support/bundle.ts';
import { describeWith } from '../support/needs.ts';
import { CLEAN_ENV, git, linksTo, scratch, testSite } from '../support/project.ts';
import { html } from '../support/site.ts';

const ROOT = join(import.meta.dirname, '../..');
const QUESTION = 'How expensive is a subscription?';
const plans = (price: string) => html('Plans', `<p>Teams pay ${price} a month per seat, billed yearly.</p>`);
const pages = () => ({
  '/': html('Handbook', linksTo('/plans', '/backups')),
  '/plans': plans('$19'),
  '/backups': html('Backups', '<p>Snapshots are taken each night and kept in two regions.</p>'),
});
/** What `npm test` tells its scripts about this checkout must not reach an install elsewhere. */
const env = Object.fromEntries(
  Object.entries(CLEAN_ENV).filter(([name]) => !/^npm_(?!config_(cache|registry|userconfig))/.test(name)),
);

async function run(cwd: string, program: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

const packages = Object.entries(manifest.dependencies).map((entry) => entry.join('@'));
const hasEverything = await Promise.all([
  run(ROOT, 'npm', 'cache', 'add', '--prefer-offline', '--fetch-retries=0', '--fetch-timeout=20000', ...packages),
  ...[TOKENIZER, WEIGHTS].map((name) => hubFile(DEFAULT_MODEL, name, process.env)),
]).catch(() => undefined);

const APPLICATION = `
import { FreshcorpusError, refresh, search, type SearchResult } from 'freshcorpus';

const report = await refresh();
const best: SearchResult | undefined = (await search('${QUESTION}', { limit: 1 })).results[0];
// @ts-expect-error: the types are real, and a limit is a number.
const code = await search('plan', { limit: 'all' }).catch((error) => error instanceof FreshcorpusError && error.code);
console.log(JSON.stringify({ embedded: report.cost.embedded.chunks, text: best?.text, code }));
`;

describeWith(hasEverything, "npm's registry or cache, and the embedding model")('the installed package', () => {
  let home: string;
  const specs = { 'npm pack': '', 'a git URL': '' };

  beforeAll(async () => {
    home = realpathSync(mkdtempSync(join(tmpdir(), 'freshcorpus-package-')));
    const source = join(home, 'source');
    for (const file of ['package.json', 'package-lock.json', 'action.yml', 'LICENSE', '.gitignore', '.gitattributes'])
      cpSync(join(ROOT, file), join(source, file));
    cpSync(bundleFile(''), join(source, 'dist'), { recursive: true });
    writeTypes(join(source, 'dist'));
    git(source, 'init');
    git(source, '-c', 'core.compression=0', 'add', '.');
    git(source, 'commit', '--message', 'Package');
    specs['a git URL'] = `git+file://${source}`;
    specs['npm pack'] = join(home, (await run(source, 'npm', 'pack', '--silent', '--pack-destination', home)).trim());
  });
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  describe.each(['npm pack', 'a git URL'] as const)('from %s', (origin) => {
    it('does the main job on its defaults, as a command, a library and an MCP server', async () => {
      const [app, site] = [scratch(), await testSite(pages())];
      writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
      await run(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', specs[origin]);
      expect(readdirSync(join(app, 'node_modules/freshcorpus/dist/types'))).toEqual(['index.d.ts']);
      const [command, corpus] = [join(app, 'node_modules/.bin/freshcorpus'), join(app, 'corpus')];
      mkdirSync(corpus);

      await run(corpus, command, 'init', site.url);
      await run(corpus, command, 'refresh');
      const first = git(corpus, 'rev-parse', 'HEAD');
      const { results } = JSON.parse(await run(corpus, command, 'search', QUESTION, '--json'));
      expect(results[0]).toMatchObject({ url: `${site.url}/plans`, text: expect.stringContaining('$19') });

      const agent = await connect(command, ['mcp', '--cwd', corpus]);
      expect(await agent.text('search', { query: QUESTION, limit: 1 })).toContain('$19');

      site.pages['/plans'] = plans('$29');
      writeFileSync(join(app, 'main.ts'), APPLICATION);
      const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
      await run(app, process.execPath, tsc, '--strict', '--module', 'nodenext', '--target', 'es2022', 'main.ts');
      expect(JSON.parse(await run(corpus, process.execPath, join(app, 'main.js')))).toEqual({
        embedded: 1,
        text: expect.stringContaining('$29'),
        code: 'usage',
      });

      expect(await agent.text('search', { query: QUESTION, limit: 1 })).toContain('$29');
      expect(await agent.text('changes', { since: first })).toContain(`${site.url}/plans`);
      expect(await agent.text('diff', { url: `${site.url}/plans` })).toMatch(/\$19.*\$29/s);
    }, 300_000);
  });
});
