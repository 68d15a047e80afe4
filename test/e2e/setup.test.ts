import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { bundleFile } from '../support/bundle.ts';
import { article, guides, Project, scenario, scratch, startNode, testSite } from '../support/project.ts';
import { freePorts } from '../support/weaviate.ts';

const ROOT = join(import.meta.dirname, '../..');
const WORKFLOW = '.github/workflows/freshcorpus.yml';

describe('init', () => {
  test('starts a repository, with a copy of the Action that git will not ignore', async () => {
    const project = new Project(scratch());
    project.write('.gitignore', 'dist/\n*.wasm\n');
    const { stdout } = await project.run(
      'init',
      'docs.example.com/guide/index.html',
      '--weaviate',
      'https://w.example.com',
    );
    expect(stdout).toContain('corpus/docs-example will hold https://docs.example.com/guide/**');
    expect(stdout).toContain('OPENAI_API_KEY and WEAVIATE_API_KEY');
    expect(parse(project.read('freshcorpus.yml'))).toMatchObject({
      embedding: { provider: 'openai' },
      store: { provider: 'weaviate', url: 'https://w.example.com' },
    });
    expect(project.git('ls-files', '--others', '--ignored', '--exclude-standard')).toBe('');
    expect(existsSync(join(project.root, '.github/actions/freshcorpus/dist/action.js'))).toBe(true);
  });

  test('run again, adds a source and follows the config, but loses no edit', async () => {
    const project = new Project(scratch());
    await project.run('init', 'https://a.example/', '--action', 'acme/freshcorpus@v1');
    project.write('freshcorpus.yml', `# Mine\n${project.read('freshcorpus.yml').replace('24h', '2h')}`);
    await project.run('init', 'https://a.example/', 'https://b.example/');
    expect(project.read('freshcorpus.yml')).toMatch(/^# Mine\n/);
    expect(Object.keys(parse(project.read('freshcorpus.yml')).sources)).toEqual(['a', 'b']);
    expect(project.read(WORKFLOW)).toMatch(/cron: '\d+ \* \* \* \*'[\s\S]*uses: acme\/freshcorpus@v1/);

    const edited = `${project.read(WORKFLOW)}      - run: echo done\n`;
    project.write(WORKFLOW, edited);
    expect((await project.run('init', 'https://c.example/')).stdout).toContain('left alone');
    expect(project.read(WORKFLOW)).toBe(edited);
  });

  test.each([[['nonsense']], [[]], [['https://a.example', '--action', 'x; y']], [['--bogus']]])(
    'refuses %j and writes nothing',
    async (args) => {
      const project = new Project(scratch());
      expect(await project.json('init', ...args)).toMatchObject({ exit: 2, code: 'usage' });
      expect(readdirSync(project.root)).toEqual([]);
    },
  );
});

describe('preview', () => {
  test('needs no config, tries rules, and says on stderr what it dropped', async () => {
    const site = await testSite({
      '/ferry': article('ferry').replace('</main>', '<p class="promo">Buy a hat.</p></main>'),
    });
    const { code, stdout, stderr } = await new Project(scratch()).run(
      'preview',
      `${site.url}/ferry`,
      '--remove',
      '.promo',
    );
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^# The ferry guide\n/)]);
    expect(stdout).not.toContain('Buy a hat');
    expect(stderr).toMatch(/dropped .*promo/);
  });

  test('prints what a crawl would commit', async () => {
    const { project, site } = await scenario(guides('ferry'), { source: { content: { ignore: 'a month' } } });
    await project.run('crawl');
    const { stdout } = await project.run('preview', `${site.url}/ferry`);
    expect(project.read('corpus/docs/ferry.md').split('---\n\n')[1]).toBe(stdout);
    expect(await project.json('preview', `${site.url}/none`)).toMatchObject({
      exit: 1,
      errors: [expect.stringContaining('404')],
    });
  });
});

test('the demo completes on keyword search when the model cannot be had', async () => {
  const [port] = await freePorts(1);
  const env = { HF_ENDPOINT: `http://127.0.0.1:${port}`, FRESHCORPUS_CACHE: scratch() };
  const { code, stdout } = await startNode('examples/demo.ts', [bundleFile('cli.js')], ROOT, env).done;
  expect(stdout).toMatch(/keyword search alone[\s\S]*\[-14-\]\{\+30\+\}[\s\S]*within 30 days/);
  expect(code).toBe(0);
});

test("this repository's corpus is what the product makes of the example site", async () => {
  const { project, site } = await scenario({});
  site.folder = join(ROOT, 'examples/site');
  await project.run('crawl');
  const comparable = (text: string) =>
    text.replace(/^content_(hash|changed_time).*/gm, '').replaceAll(/127\.0\.0\.1:\d+/g, 'site');
  const own = new Project(ROOT);
  expect(project.files()).toHaveLength(6);
  for (const path of project.files()) {
    expect(comparable(own.read(`corpus/${path.replace('docs', 'tidepost')}`))).toBe(
      comparable(project.read(`corpus/${path}`)),
    );
  }
});
