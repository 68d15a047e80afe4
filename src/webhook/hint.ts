import { FreshcorpusError } from '../base/errors.ts';

/** The two are handled alike, for the site has the last word on both. */
export const HINT_EVENTS = ['content_changed', 'page_removed'];

/** What a run is narrowed to. */
export interface Hint {
  source?: string;
  urls: string[];
}

function textOf(name: string, value: unknown): string {
  if (typeof value === 'string') return value.trim();
  throw new FreshcorpusError('usage', `"${name}" must be text.`);
}

/** Takes one address, a list of them, or several in one text. An address may itself hold a space. */
export function urlsIn(name: string, value: unknown): string[] {
  return [value ?? []]
    .flat()
    .flatMap((item) => textOf(name, item).split(/(?<!\s),?\s+(?=https?:\/\/)/i))
    .filter(Boolean);
}

export function narrowingOf({ source, url, urls }: Record<string, unknown>): Hint {
  return {
    source: textOf('source', source ?? '') || undefined,
    urls: [...urlsIn('url', url), ...urlsIn('urls', urls)],
  };
}

/** Reads what a sender wrote, of which nothing but the pages that it names counts. */
export function hintOf(event: unknown, payload: Record<string, unknown>): Hint {
  if (typeof event !== 'string' || !HINT_EVENTS.includes(event))
    throw new FreshcorpusError('usage', `"event" must be ${HINT_EVENTS.join(' or ')}.`);
  const hint = narrowingOf(payload);
  if (hint.source || hint.urls.length > 0) return hint;
  throw new FreshcorpusError('usage', `A ${event} event needs "url", "urls" or "source" in its payload.`);
}
