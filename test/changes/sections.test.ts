import { expect, test } from 'vitest';
import { diffSections } from '../../src/changes/sections.ts';

const page = (...lines: string[]) => lines.join('\n\n');

test('gives the lines that differ, under their heading trail', () => {
  const before = page(
    'Intro.',
    '# Plans',
    '## Solo',
    'For one.',
    'Costs $19.',
    '## Legacy',
    'Closed.',
    '## FAQ',
    'Ask.',
  );
  const after = page('Hello.', '# Plans', '## Solo', 'For one.', 'Costs $91.', '## FAQ', 'Ask.', '## Team', 'For ten.');
  expect(diffSections(before, after)).toEqual([
    { heading: '', kind: 'changed', before: 'Intro.', after: 'Hello.' },
    { heading: 'Plans > Solo', kind: 'changed', before: 'Costs $19.', after: 'Costs $91.' },
    { heading: 'Plans > Legacy', kind: 'removed', before: '## Legacy\nClosed.', after: '' },
    { heading: 'Plans > Team', kind: 'added', before: '', after: '## Team\nFor ten.' },
  ]);
});

test('a new title changes one section, not all that lie under it', () => {
  const under = (title: string) => page(title, '## Setup', 'Install it.', '## Use', 'Run it.');
  expect(diffSections(under('# Tool'), under('# Gadget'))).toEqual([
    { heading: 'Gadget', kind: 'changed', before: '# Tool', after: '# Gadget' },
  ]);
});

test('values that swap places are a change, within a section or between two', () => {
  expect(diffSections(page('Solo', '$1', 'Team', '$2'), page('Solo', '$2', 'Team', '$1'))).toHaveLength(1);
  expect(diffSections(page('# Solo', '$1', '# Team', '$2'), page('# Solo', '$2', '# Team', '$1'))).toHaveLength(2);
});

test('a comment in code is no heading', () => {
  const script = (line: string) => `# Run\n\n\`\`\`sh\n# first\n${line}\n\`\`\``;
  expect(diffSections(script('a'), script('b'))).toEqual([
    { heading: 'Run', kind: 'changed', before: 'a', after: 'b' },
  ]);
});

test('copes with a huge page on which half the lines differ', () => {
  const lines = (mark: string) =>
    Array.from({ length: 60_000 }, (_, n) => `Line ${n}${n % 2 ? mark : ''}`).join('\n\n');
  expect(diffSections(lines('a'), lines('b'))[0]!.after.split('\n')).toHaveLength(30_000);
});

test('a heading that comes or goes in the middle of a section leaves the lines below it unchanged', () => {
  const [whole, split] = [page('# Plans', 'One.', 'Two.'), page('# Plans', 'One.', '## More', 'New.', 'Two.')];
  expect(diffSections(whole, split)).toEqual([
    { heading: 'Plans > More', kind: 'added', before: '', after: '## More\nNew.' },
  ]);
  expect(diffSections(split, whole)).toMatchObject([{ kind: 'removed', before: '## More\nNew.' }]);
});
