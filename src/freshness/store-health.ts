import { count, formatNumber } from '../base/text.ts';
import type { Source } from '../config/types.ts';
import { readMarks } from '../sync/notes.ts';
import type { Shelf } from './survey.ts';

/** What is wrong with a source in the store that its tree id would not show. */
export async function storeFault(shelf: Shelf, source: Source, now: number): Promise<string | undefined> {
  const { store, records } = shelf;
  const record = records.get(source.name);
  const [marks, stored] = await Promise.all([readMarks(store, source.name), store.count(source.name)]);
  // While a sync is under way, or soon to be taken up again, the count is bound to be off.
  if (marks.size > 0) {
    const isOverdue = [...marks.values()].some(({ started }) => now - started > source.maxAge);
    return isOverdue ? `a sync of the ${store.label} never finished` : undefined;
  }
  if (!record) return `the ${store.label} holds nothing of it`;
  if (stored === record.chunks) return undefined;
  return `the ${store.label} holds ${count(stored, 'chunk')} where it should hold ${formatNumber(record.chunks)}`;
}
