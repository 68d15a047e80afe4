import type { Probe, Source } from '../config/types.ts';
import { probeNote, readFindings } from '../freshness/notes.ts';
import { basisOf, judgeProbe } from '../freshness/probes.ts';
import type { ProbeResult } from '../freshness/status.ts';
import { readRecords } from '../sync/notes.ts';
import type { Workspace } from './workspace.ts';

async function ask(workspace: Workspace, source: string, probe: Probe): Promise<ProbeResult> {
  const [store, { retrieve }, { plainInline }] = await Promise.all([
    workspace.store(),
    import('../query/retrieve.ts'),
    import('../chunk/plain.ts'),
  ]);
  const options = { limit: probe.top, filter: { sources: [source] } };
  const passages = await retrieve(store, workspace.embedder(), probe.question, options);
  return judgeProbe(
    probe,
    passages.flatMap(({ text }) => [text, plainInline(text)]),
  );
}

/**
 * Asks a source's probes and leaves the verdict in the store. A question has to be embedded, so unless `afresh` a
 * verdict on the same content and the same probes stands, failed or not.
 */
export async function runProbes(workspace: Workspace, { name, probes }: Source, afresh: boolean): Promise<void> {
  if (probes.length === 0) return;
  const store = await workspace.store();
  const [records, findings] = await Promise.all([readRecords(store), readFindings(store, name)]);
  const record = records.get(name);
  if (!record?.tree) return;
  const basis = basisOf(probes, record);
  if (!afresh && findings.probes?.basis === basis) return;
  const results = await Promise.all(probes.map((probe) => ask(workspace, name, probe)));
  await store.putNotes([probeNote(name, { basis, results })]);
}
