import { count, formatNumber } from '../base/text.ts';
import type { FileChange } from '../git/trees.ts';
import { sourceFolder } from './paths.ts';

export interface PageChange extends FileChange {
  url: string;
  /** On a page that came from another address: its former path, whose removal is a change of its own. */
  movedFrom?: string;
  /** The site sent the same bytes as before; our rules read them differently. */
  byRules?: boolean;
  /** What the gate saw in a change that goes to a reviewer all the same. */
  doubt?: string;
}

export const CHANGE_KINDS = ['added', 'changed', 'moved', 'removed'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** Sorts changes as a reader would: a move is one change, not a removal and an addition. */
export function byKind<T extends PageChange>(changes: T[]): Record<ChangeKind, T[]> {
  const origins = new Set(changes.map((change) => change.movedFrom));
  return {
    added: changes.filter((change) => !change.before && !change.movedFrom),
    changed: changes.filter((change) => change.before && change.after),
    moved: changes.filter((change) => !change.before && change.movedFrom),
    removed: changes.filter((change) => !change.after && !origins.has(change.path)),
  };
}

/** `3 pages changed, 1 removed` */
export function tally(pages: Record<ChangeKind, unknown[]>): string {
  return CHANGE_KINDS.filter((kind) => pages[kind].length > 0)
    .map(
      (kind, index) => `${index === 0 ? count(pages[kind].length, 'page') : formatNumber(pages[kind].length)} ${kind}`,
    )
    .join(', ');
}

/** The trailer that says whether the site changed or our rules did. */
export const CAUSE_TRAILER = 'Freshcorpus-Cause';
const LISTED = 50;

/** Names pages by path alone. A path cannot mention anyone or close an issue, as a title could. */
export function commitMessage(source: string, changes: PageChange[], cause: 'site' | 'rules'): string {
  const pages = byKind(changes);
  const name = (path: string): string => path.slice(sourceFolder(source).length + 1);
  const lists = CHANGE_KINDS.filter((kind) => pages[kind].length > 0).map((kind) => {
    const lines = pages[kind]
      .slice(0, LISTED)
      .map(({ path, movedFrom }) => `  ${movedFrom ? `${name(movedFrom)} -> ` : ''}${name(path)}`);
    const more = pages[kind].length - LISTED;
    return [`${kind}:`, ...lines, ...(more > 0 ? [`  and ${formatNumber(more)} more`] : [])].join('\n');
  });
  const subject = cause === 'rules' ? `Re-extract ${source} under new rules` : `Update ${source}`;
  return `${[`${subject}: ${tally(pages)}`, ...lists, `${CAUSE_TRAILER}: ${cause}`].join('\n\n')}\n`;
}
