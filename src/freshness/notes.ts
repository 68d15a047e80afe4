import type { Note, Store } from '../store/store.ts';
import type { Check } from '../sync/notes.ts';
import type { ProbeResult } from './status.ts';

const FORMAT = 1;

/** How a source's probes came out. It stands for as long as `basis` does, so a quiet run need not ask again. */
export interface ProbeVerdict {
  basis: string;
  results: ProbeResult[];
}

export function probeNote(source: string, verdict: ProbeVerdict): Note {
  return { kind: 'source', source, key: 'probes', value: JSON.stringify({ version: FORMAT, ...verdict }) };
}

export async function readFindings(store: Store, source: string): Promise<{ probes?: ProbeVerdict; check?: Check }> {
  const notes = await store.notes('source', { source, keys: ['probes', 'check'] });
  const { probes, check } = Object.fromEntries(notes.map(({ key, value }) => [key, JSON.parse(value)]));
  return { probes: probes?.version === FORMAT ? probes : undefined, check };
}
