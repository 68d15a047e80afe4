import type { Source } from '../config/types.ts';
import { byKind, type PageChange, tally } from '../corpus/change.ts';
import type { SourceState } from '../corpus/state.ts';
import type { Wording } from '../github/pulls.ts';
import type { Workspace } from './workspace.ts';

/** A source's changes for a person to judge: `title` and `body` for a pull request, `text` for a terminal. */
export async function describeChanges(
  _workspace: Workspace,
  source: Source,
  changes: PageChange[],
  _state: SourceState,
): Promise<Wording & { text: string }> {
  const summary = tally(byKind(changes));
  return { title: `Update ${source.name}: ${summary}`, body: summary, text: summary };
}
