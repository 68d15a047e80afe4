import { isIP } from 'node:net';
import { type Document, isMap, parseDocument } from 'yaml';
import { FreshcorpusError } from '../base/errors.ts';
import { SOURCE_NAME } from '../config/schema.ts';
import type { Source } from '../config/types.ts';

export interface Wishes {
  urls: string[];
  weaviate?: string;
  review?: boolean;
}

/** As people type addresses: with or without the scheme. */
export function webAddress(typed: string): URL {
  const scheme = /^(localhost|127\.|\[::1\])/.test(typed) ? 'http' : 'https';
  const url = URL.parse(typed.includes('://') ? typed : `${scheme}://${typed}`);
  const isHost = url && (typed.includes('://') || /[.:]|^localhost$/.test(url.host));
  if (url && isHost && /^https?:$/.test(url.protocol)) return url;
  throw new FreshcorpusError('usage', `"${typed}" is not a web address. Give one such as https://example.com/docs/`);
}

function nameFor({ hostname, pathname }: URL, taken: Set<string>): string {
  const labels = isIP(hostname.replace(/[[\]]/g, ''))
    ? []
    : hostname
        .replace(/^www\./, '')
        .split('.')
        .slice(0, -1);
  const stem =
    [labels.join('-'), pathname.split('/')[1] ?? ''].find((name) => SOURCE_NAME.test(name) && !name.includes('.')) ??
    'site';
  let name = stem.toLowerCase();
  for (let suffix = 2; taken.has(name); suffix++) name = `${stem.toLowerCase()}-${suffix}`;
  taken.add(name);
  return name;
}

/** A config with these sites added, one source for each origin. What it had, comments too, stays. */
export function configWith(text: string, sources: Source[], { urls, weaviate, review }: Wishes): string {
  const document: Document = parseDocument(text, { schema: 'failsafe', merge: true });
  const taken = new Set(sources.map(({ name }) => name.toLowerCase()));
  const known = new Set(sources.flatMap((source) => source.urls));
  const fresh = urls.map(webAddress).filter(({ href }) => !known.has(href));
  if (fresh.length === 0 && !weaviate) return text;
  for (const group of Map.groupBy(fresh, ({ origin }) => origin).values()) {
    const addresses = [...new Set(group.map(({ href }) => href))];
    const source = {
      url: addresses.length > 1 ? addresses : addresses[0],
      max_age: '24h',
      review: String(Boolean(review)),
    };
    document.setIn(['sources', nameFor(group[0] as URL, taken)], document.createNode(source));
  }
  if (weaviate) {
    if (!isMap(document.get('embedding'))) {
      document.set('embedding', document.createNode({ provider: 'openai', model: 'text-embedding-3-small' }));
    }
    if (!isMap(document.get('store'))) document.set('store', document.createNode({}));
    document.setIn(['store', 'provider'], 'weaviate');
    document.setIn(['store', 'url'], webAddress(weaviate).href.replace(/\/$/, ''));
  }
  return document.toString({ lineWidth: 0 });
}
