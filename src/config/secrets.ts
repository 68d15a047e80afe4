import { FreshcorpusError } from '../base/errors.ts';
import type { Environment, Source } from './types.ts';

const REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;
/** Anything shorter is a word such as a region's name, which pages may well contain. */
const SHORTEST_SECRET = 8;

export function referencesIn(text: string): string[] {
  return [...text.matchAll(REFERENCE)].map(([, name = '']) => name);
}

/** Fills in each `${NAME}`. */
export function expand(text: string, env: Environment, setting: string): string {
  return text.replace(REFERENCE, (_, name: string) => {
    const value = env[name]?.trim();
    if (value) return value;
    throw new FreshcorpusError(
      'config',
      `${setting} uses \${${name}}, which is not set. Export it, or in a workflow pass it under the step's "env".`,
    );
  });
}

export interface Access {
  headers: Record<string, string>;
  proxy?: string;
  /** Blanks the secrets out of text, for a site may echo what it was sent. */
  redact(text: string): string;
}

export function accessOf(source: Source, env: Environment): Access {
  const setting = `sources.${source.name}`;
  const headers = Object.entries(source.headers).map(([name, template]) => {
    const value = expand(template, env, `${setting}.headers.${name}`);
    if (/^[\t\x20-\x7e\x80-\xff]*$/.test(value)) return [name, value];
    throw new FreshcorpusError('config', `${setting}.headers.${name} holds a character that HTTP forbids. Remove it.`);
  });
  const proxy = source.proxy && expand(source.proxy, env, `${setting}.proxy`);
  if (proxy && !/^https?:$/.test(URL.parse(proxy)?.protocol ?? '')) {
    throw new FreshcorpusError('config', `${setting}.proxy must be an address such as http://user:password@host:8080.`);
  }
  const secrets = [...Object.values(source.headers), source.proxy ?? '']
    .flatMap(referencesIn)
    .map((name) => env[name]?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST_SECRET)
    // As it was sent, as a link would spell it, and as Markdown would escape it.
    .flatMap((value) => [value, encodeURIComponent(value)])
    .map((value) => value.replace(/[\W_]/g, (mark) => `\\\\?\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`));
  const anySecret = secrets.length > 0 ? new RegExp(secrets.join('|'), 'g') : undefined;
  return {
    headers: Object.fromEntries(headers),
    proxy,
    redact: (text) => (anySecret ? text.replace(anySecret, 'REDACTED') : text),
  };
}
