import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { type Facts, pullRequestBody, terminalText } from '../../src/changes/description.ts';
import { summarize } from '../../src/changes/summary.ts';
import { reviewed } from '../review/support.ts';
import { article, guides, scenario } from '../support/project.ts';

const link = (index: number) => ({ title: `Page ${index}`, url: `https://a.example/${index}` });

function facts(pages: string[][], more: Partial<Facts> = {}): Facts {
  const revisions = pages.map(([before = '', after = ''], index) => ({
    ...link(index),
    before: { title: '', markdown: before },
    after: { title: '', markdown: after },
  }));
  return { ...summarize(revisions), added: [], moved: [], removed: [], doubts: [], held: [], lead: [], ...more };
}

const text = (...pages: string[][]) => terminalText(facts(pages));

test('prices come first, then numbers, then wording, each with the words around it', () => {
  const table = (price: string) => `## Plans\n\n|Plan|Price|\n|-|-|\n| Solo | $5 |\n| Team | ${price} |`;
  expect(
    text(
      ['Write to **us** for help.', 'Phone **us** for help.'],
      ['## Refunds\n\nThey take 3 days.', '## Refunds\n\nThey take 14 days.'],
      [`Old intro.\n\n${table('$19')}`, `New intro.\n\n${table('$24.50')}`],
    ).split('\n'),
  ).toEqual([
    'Prices and numbers (2 pages):',
    '- https://a.example/2',
    '    Plans: Team | [-$19-] {+$24.50+}',
    '    [-Old-] {+New+} intro.',
    '- https://a.example/1',
    '    Refunds: They take [-3-] {+14+} days.',
    'Wording (1 page):',
    '- https://a.example/0',
    '    [-Write to-] {+Phone+} us for help.',
  ]);
});

test('new section numbers are set aside, and a link that leads elsewhere is shown', () => {
  const shown = text(
    ['## 4.1. Seals\n\nSee Table 4.2 for sizes.', '## 5.1. Seals\n\nSee Table 5.2 for sizes.'],
    ['[Get it](https://a.example/one)', '[Get it](https://a.example/two)'],
  );
  expect(shown).toContain('1 page with only new section numbers:\n- https://a.example/0');
  expect(shown).toContain('Link: https://a.example/[-one-] {+two+}');
  expect(shown).not.toContain('Prices and numbers');
});

test('an edit that pages share is one line, whose rule spares text that only looks alike', () => {
  const page = (version: string, own: string) => `# tool@${version}\n\nNeeds lib@2.0.1. ${own}`;
  const shown = text(...['Run', 'Stop', 'Wait'].map((own, n) => [page('11.5.2', own), page('11.6.0', n ? own : 'Go')]));
  expect(shown).toContain('`11.5.2` → `11.6.0` on 3 pages');
  expect(shown).toContain('[-Run-] {+Go+}');
  expect(shown).toContain('2 pages with only the repeated edits');
  const rule = new RegExp(parse(/`(ignore: .*?)` under/.exec(shown)![1]!).ignore[0]);
  expect(['tool@11.7.10', 'lib@2.0.1'].map((sample) => rule.test(sample))).toEqual([true, false]);
});

test('3,000 changed pages fit, and every one is shown or counted as left out', () => {
  const pages = Array.from({ length: 3000 }, (_, n) => [
    `Item ${n} costs $${n} a month.`,
    `Item ${n} costs $${n + 1} a month.`,
  ]);
  const added = pages.map((_, n) => ({
    title: 'Long '.repeat(50),
    url: `https://a.example/new/${'x'.repeat(200)}${n}`,
  }));
  const body = pullRequestBody(facts(pages, { added }));
  expect(body.length).toBeLessThan(65_400);
  const leftOut = [...body.matchAll(/([\d,]+) pages left out/g)].map(([, amount]) => Number(amount!.replace(',', '')));
  expect(body.match(/\]\(https:/g)!.length + leftOut[0]! + leftOut[1]!).toBe(6000);
});

test("a page's text mentions nobody, closes nothing and adds no markup", () => {
  const nasty =
    'Fixes #12 @acme/all </details> <img src=x> ![a](https://b.example/c) | `x` https://github.com/a/b/issues/1';
  const escaped = nasty.replace(/[<!|`[]/g, '\\$&');
  const remark = { title: nasty, url: 'https://a.example/(x)', reason: nasty };
  const pages = [
    ...Array(3).fill(['Hello.', `Hello.\n\n${escaped}`]),
    [`# ${escaped}\n\nA`, `# ${escaped}\n\n${escaped}`],
  ];
  const body = pullRequestBody(
    facts(pages, { added: [remark], doubts: [remark], held: [remark], moved: [{ ...remark, from: nasty }] }),
  );
  expect(body).not.toMatch(/#12|@acme|https:\/\/github/);
  const page = new MarkdownIt({ html: true, linkify: true }).render(body);
  expect(page).not.toMatch(/<img|href="(?!https:\/\/a\.example)/);
  expect(page.match(/<\/details>/g)!.length).toBe(page.match(/<details>/g)!.length);
});

test('the suggested rules silence their edits in a real crawl', async () => {
  const topics = ['alpha', 'beta', 'gamma'];
  const { site, project, config } = await scenario(guides(...topics));
  const publish = (version: string, colour: string, banner = '') => {
    const stamp = `<p>Made with <b>kit@${version}</b>, in ${colour}.</p><pre>kit ${version}</pre>${banner}<h2>Setup`;
    for (const topic of topics) site.pages[`/${topic}`] = article(topic).replace('<h2>Setup', stamp);
  };
  const banner = "<p>Don't miss <a href='/'>our [big] event</a> (#1)!</p>";
  publish('3.1.4', 'blue');
  await project.json('crawl');
  publish('3.2.0', 'green', banner);
  const { stdout } = await project.run('crawl', '--dry-run');
  const ignore = [...stdout.matchAll(/`(ignore: .*?)` under/g)].flatMap(([, rule]) => parse(rule!).ignore);
  expect(ignore).toHaveLength(3);

  project.configure({ ...config, sources: { docs: { ...config.sources.docs, content: { ignore } } } });
  await project.json('crawl');
  publish('3.1.4', 'blue');
  expect((await project.json('crawl')).changed).toBe(false);
  expect(project.read('corpus/docs/alpha.md')).toContain('$19');
});

test('a pull request gives the cost of merging with no key at hand, and what was held', async () => {
  const { site, github, attempt } = await reviewed({ embedding: { provider: 'openai' } }, ['alpha', 'beta']);
  site.pages['/alpha'] = article('alpha', '$24');
  site.pages['/beta'] = '<html><head><title>Just a moment...</title></head><body>Checking your browser</body></html>';
  await attempt();
  expect(github.pull.body).toMatch(/Merging embeds up to 1 chunk, \d+ tokens, \$0\.0+\d+\./);
  expect(github.pull.body).toMatch(/### Held back \(1 page\)\n\n- \[\/beta\]\(.*\): \w+/);
});
