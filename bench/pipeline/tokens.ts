import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../src/base/collections.ts';
import { readBlocks } from '../../src/chunk/blocks.ts';
import { plainText } from '../../src/chunk/plain.ts';
import { countTokens } from '../../src/chunk/tokens.ts';
import { indexersPython } from '../virtualenvs.ts';
import { MANUALS, type Pages, readPages, withContents } from './manuals.ts';
import { cli, corpusPages, createRepository, instantModel } from './ours.ts';
import { program, run } from './process.ts';
import type { Figures } from './results.ts';
import { type Stage, takeTraffic } from './stage.ts';

/** The words of each paragraph, table row and code block, once. */
function blocksOf(pages: Pages): Set<string> {
  const blocks = Object.values(pages).flatMap(readBlocks);
  return new Set(blocks.map(({ kind, source }) => plainText(kind, source)));
}

function withoutTargets(pages: Pages): Pages {
  const entries = Object.entries(pages).map(([url, text]) => [url, text.replace(/\[([^\]\n]*)\]\(\S+?\)/g, '$1')]);
  return Object.fromEntries(entries);
}

/** What each side embeds to follow a release. Nothing here depends on the machine's speed. */
export async function* tokens(stage: Stage, manual: string): AsyncGenerator<Figures> {
  const { releases, content } = MANUALS[manual]!;
  const html = releases().map(readPages);
  if (html.length < 2) return;

  await createRepository(stage, instantModel(stage));
  const markdown: Pages[] = [];
  for (const pages of html) {
    takeTraffic(stage);
    stage.site.pages = withContents(pages);
    await cli(stage, 'refresh');
    markdown.push(Object.fromEntries(corpusPages(stage).map((page) => [page.url, page.markdown])));
  }
  yield { side: 'freshcorpus', workload: 'our Markdown', tokens: takeTraffic(stage).tokens };

  const [before, after] = markdown.map(blocksOf);
  const changed = sum(after!, (block) => (before!.has(block) ? 0 : countTokens(block)));
  yield { side: 'Changed blocks alone', workload: 'our Markdown', tokens: changed };

  const inputs = {
    'its own extraction': { releases: html, content },
    'our Markdown': { releases: markdown },
    'our Markdown, no link targets': { releases: markdown.map(withoutTargets) },
  };
  for (const [workload, input] of Object.entries(inputs)) {
    writeFileSync(join(stage.folder, 'input.json'), JSON.stringify(input));
    const { stdout } = await run(stage.folder, [indexersPython(), program('release_texts.py'), 'input.json']);
    for (const [side, texts] of Object.entries<string[]>(JSON.parse(stdout)))
      yield { side, workload, tokens: sum(texts, countTokens) };
  }
}
