import pMap from 'p-map';
import { compare } from '../base/text.ts';
import type { Facts } from '../changes/description.ts';
import type { PageLink } from '../changes/summary.ts';
import { decoded } from '../config/scope.ts';
import type { Source } from '../config/types.ts';
import { byKind, type PageChange, tally } from '../corpus/change.ts';
import { type Page, parsePage } from '../corpus/page.ts';
import type { SourceState } from '../corpus/state.ts';
import { priceOf } from '../embed/open.ts';
import type { Wording } from '../github/pulls.ts';
import { formatSpending, spending } from '../report/cost.ts';
import type { Workspace } from './workspace.ts';

type ReadChange = PageChange & { was?: Page; is?: Page };

const pathOf = (url: string): string => decoded(url.replace(/^\w+:\/\/[^/]+/, ''));
const linkOf = ({ url, path, was, is }: ReadChange): PageLink => ({ url, title: (is ?? was)?.title || path });

/** A source's changes for a person to judge: `title` and `body` for a pull request, `text` for a terminal. */
export async function describeChanges(
  workspace: Workspace,
  source: Source,
  changes: PageChange[],
  state: SourceState,
): Promise<Wording & { text: string }> {
  const [{ pullRequestBody, terminalText }, { summarize }, all] = await Promise.all([
    import('../changes/description.ts'),
    import('../changes/summary.ts'),
    readChanges(workspace, changes),
  ]);
  const pages = byKind(all);
  const byPath = new Map(all.map((change) => [change.path, change]));
  const origin = ({ movedFrom = '' }: ReadChange): ReadChange | undefined => byPath.get(movedFrom);
  const revisions = [...pages.changed, ...pages.moved].flatMap((change) => {
    const [before, after] = [(origin(change) ?? change).was, change.is];
    const isPureMove = change.movedFrom && before?.markdown === after?.markdown;
    return before && after && !isPureMove ? { ...linkOf(change), before, after } : [];
  });
  // Without review, a dry run goes on to the index, whose figure is exact.
  const cost = source.review ? [await costOfMerging(workspace, all)] : [];
  const facts: Facts = {
    ...summarize(revisions),
    added: pages.added.map(linkOf),
    moved: pages.moved.map((change) => ({ ...linkOf(change), from: pathOf(origin(change)?.url ?? '') })),
    removed: pages.removed.map(linkOf),
    doubts: all.flatMap((change) => (change.doubt ? { ...linkOf(change), reason: change.doubt } : [])),
    held: [...state.troubles.values()]
      .flatMap(({ url, kind, reason }) => (kind ? { url, title: pathOf(url), reason } : []))
      .sort((a, b) => compare(a.url, b.url)),
    lead: cost,
  };
  const counts = tally(pages) || "only reviewers' changes are left";
  const byRules = all.some((change) => change.byRules) ? ['Some pages changed because the extraction rules did.'] : [];
  return {
    title: `Update ${source.name}: ${counts}`,
    body: pullRequestBody({ ...facts, lead: [[`**${counts}.**`, ...byRules, ...cost].join(' ')] }),
    // A run's report lists what is held, with the way out.
    text: terminalText({ ...facts, held: [] }),
  };
}

function readChanges({ blobs }: Workspace, changes: PageChange[]): Promise<ReadChange[]> {
  const read = async (change: PageChange): Promise<ReadChange> => {
    const [was, is] = await Promise.all(
      [change.before, change.after].map(async (blob) =>
        blob ? parsePage(change.path, await blobs.read(blob)) : undefined,
      ),
    );
    return { ...change, was, is };
  };
  return pMap(changes, read, { concurrency: 1000 });
}

async function costOfMerging({ config }: Workspace, changes: ReadChange[]): Promise<string> {
  if (config.embedding.provider === 'none') return 'Merging embeds nothing.';
  const { toEmbed } = await import('../changes/cost.ts');
  const { chunks, tokens } = toEmbed(
    changes.flatMap(({ was }) => was ?? []),
    changes.flatMap(({ is }) => is ?? []),
  );
  return chunks > 0
    ? `Merging embeds up to ${formatSpending(spending(chunks, tokens, priceOf(config.embedding)))}.`
    : 'Merging embeds nothing.';
}
