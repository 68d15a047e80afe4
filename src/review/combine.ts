import { applyPatch, structuredPatch } from 'diff';
import { compare } from '../base/text.ts';
import type { PageChange } from '../corpus/change.ts';
import type { SourceState } from '../corpus/state.ts';
import type { Blobs } from '../git/blobs.ts';
import type { FileChange, Files } from '../git/trees.ts';
import type { Proposal, Proposed } from './proposal.ts';
import type { Versions } from './versions.ts';

export interface Ground {
  blobs: Blobs;
  versions: Versions;
  base: Files;
  waiting: Map<string, Proposed>;
  open?: Proposal;
}

/** What waits already and what a crawl has found, as changes to the base. */
export async function combine(ground: Ground, found: PageChange[], state: SourceState): Promise<PageChange[]> {
  const { versions, base, waiting, open } = ground;
  await versions.load(found, base);
  const all = new Map<string, PageChange>();
  for (const { path, after, byRules } of waiting.values()) {
    const before = base.get(path);
    const url = versions.of(after ?? before).url ?? '';
    all.set(path, { path, url, before, after, byRules, doubt: state.reviews.get(path)?.doubt });
  }
  for (const change of found) {
    const { path, after } = change;
    const [before, former, edits] = [base.get(path), all.get(path), open?.edits.get(path)];
    if (versions.areSame(after, before)) {
      all.delete(path);
      continue;
    }
    // The crawl compared the page with the version that waits, which the reviewer has yet to pass.
    const inherited = { doubt: change.doubt ?? former?.doubt, byRules: change.byRules && (former?.byRules ?? true) };
    all.set(path, { ...change, before, ...inherited, ...(after && edits && (await keepEdits(ground, edits, after))) });
  }
  const changes = [...all.values()].sort((a, b) => compare(a.path, b.path));
  await versions.load(changes);
  return withMoves(changes, versions);
}

/** Carries reviewers' corrections over to the site's next version of a page, where they still fit. */
async function keepEdits({ blobs, versions }: Ground, edits: FileChange[], next: string): Promise<Partial<PageChange>> {
  await versions.load(edits);
  const read = async (blob = ''): Promise<string> => String(await blobs.read(blob)).replaceAll('\r\n', '\n');
  const sinceRevert = edits.slice(edits.findLastIndex(({ before, after }) => !versions.areSame(before, after)) + 1);
  let text = await read(next);
  const lost: Partial<PageChange> = {};
  for (const { before, after } of sinceRevert) {
    const [from, to] = await Promise.all([read(before), read(after)]);
    // Two lines of context reach the neighbouring paragraphs, which may be what the site changed.
    const fits = [2, 1].map((context) => applyPatch(text, structuredPatch('', '', from, to, '', '', { context })));
    if (!fits.some(Boolean)) lost.doubt = 'the site has rewritten a passage that a reviewer edited here';
    text = fits[0] || fits[1] || text;
  }
  return { ...lost, after: blobs.add(text) };
}

/** A move is known only to the crawl that saw it, so later runs find it again by content. */
function withMoves(changes: PageChange[], versions: Versions): PageChange[] {
  const removals = changes.filter(({ after }) => !after);
  const unclaimed = new Set(removals.map(({ path }) => path));
  const byContent = new Map(removals.map(({ path, before }) => [versions.of(before).contentHash, path]));
  return changes.map((change) => {
    const origins = change.before ? [] : [change.movedFrom, byContent.get(versions.of(change.after).contentHash)];
    return { ...change, movedFrom: origins.find((path) => path && unclaimed.delete(path)) };
  });
}
