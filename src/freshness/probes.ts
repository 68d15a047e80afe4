import { digest } from '../base/hash.ts';
import type { Probe } from '../config/types.ts';
import type { SourceRecord } from '../sync/notes.ts';
import type { ProbeResult } from './status.ts';

/** A hash of all that decides how a source's probes come out. */
export function basisOf(probes: Probe[], { tree, model, chunker }: SourceRecord): string {
  return digest(JSON.stringify([probes, tree, model, chunker]));
}

const folded = (text: string): string => text.replace(/\s+/g, ' ').normalize().toLowerCase();

/** `texts` are the top results, each as often as it has spellings: in Markdown, and as a reader sees it. */
export function judgeProbe({ question, mustContain, mustNotContain }: Probe, texts: string[]): ProbeResult {
  const haystacks = texts.map(folded);
  const isFound = (words: string): boolean => haystacks.some((text) => text.includes(folded(words)));
  const missing = mustContain.filter((words) => !isFound(words));
  const forbidden = mustNotContain.filter(isFound);
  return { question, ok: missing.length + forbidden.length === 0, missing, forbidden };
}
