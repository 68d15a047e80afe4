import { FreshcorpusError } from '../base/errors.ts';
import { CHUNKER_VERSION } from '../chunk/version.ts';
import type { SourceRecord } from './notes.ts';

/** Refuses a store that another repository fills. `names` are those this one goes by, the present one first. */
export function checkOwner(label: string, records: Map<string, SourceRecord>, names: string[]): void {
  for (const record of records.values()) {
    if (names.includes(record.repository)) continue;
    throw new FreshcorpusError(
      'config',
      `The ${label} belongs to ${record.repository}, and this is ${names[0]}. Give this repository its own store.collection, ` +
        `or, if it was only renamed or moved, set store.repository to "${record.repository}".`,
    );
  }
}

/** Refuses to mix vectors of two models, or to search one's with the other's. */
export function checkModel(label: string, records: Map<string, SourceRecord>, model: string): void {
  const other = [...records.values()].find((record) => record.model !== model);
  if (!other) return;
  throw new FreshcorpusError(
    'config',
    `The ${label} was embedded with ${other.model}, and the config now says ${model}. Run "freshcorpus index --rebuild" ` +
      'to embed it anew, or name another store.collection to build one beside it.',
  );
}

/** A re-run of an old workflow must not undo an upgrade. */
export function checkChunker(label: string, records: Map<string, SourceRecord>): void {
  if ([...records.values()].every((record) => record.chunker <= CHUNKER_VERSION)) return;
  throw new FreshcorpusError(
    'config',
    `The ${label} was filled by a newer freshcorpus. Upgrade this one, or run "freshcorpus index --rebuild".`,
  );
}
