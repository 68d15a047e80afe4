import type { Extraction } from '../extract/extraction.ts';
import type { Hold } from './hold.ts';

export interface PageContext {
  url: string;
  previous?: { title: string; markdown: string };
  notFoundPage?: Extraction;
  mustContain: string[];
  minLength: number;
}

export function isLoginUrl(url: string): boolean {
  return /\/(log|sign)[-_]?in\/?$/i.test(new URL(url).pathname);
}

export function judgePage(page: Extraction, context: PageContext): Hold | undefined {
  const { markdown, title, signals } = page;
  if (/^just a moment/i.test(title)) return { kind: 'challenge', reason: 'it is a bot challenge' };
  if (signals.shell) return { kind: 'shell', reason: 'it is an empty shell that a script fills' };
  if (markdown === context.notFoundPage?.markdown) return { kind: 'soft-404', reason: 'it is the "not found" page' };
  if (signals.selectMissed) return { kind: 'select', reason: 'content.select matches nothing' };
  const missing = context.mustContain.find((text) => !markdown.includes(text));
  if (missing) return { kind: 'must-contain', reason: `it lacks "${missing}"` };
  if (markdown.length < context.minLength) return { kind: 'too-short', reason: 'it is shorter than min_length' };
  const before = context.previous?.markdown.length ?? 0;
  if (before > 500 && markdown.length < before / 5) return { kind: 'collapsed', reason: 'it lost most of its text' };
  return undefined;
}
