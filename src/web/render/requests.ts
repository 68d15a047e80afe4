import type { Protocol } from 'puppeteer-core';
import { getPublicSuffix } from 'tough-cookie';
import { isTransientStatus, type Outcome } from '../retry.ts';

export type Paused = Protocol.Fetch.RequestPausedEvent;

/**
 * What a request means to its page. Without `own` scripts and data it is incomplete. `foreign` ones are mostly
 * widgets, but may be its framework or its CMS. It can do without the `incidental`, and is denied the `needless`.
 */
export type Role = 'own' | 'foreign' | 'incidental' | 'needless';

export const CONTENT = new Set(['Script', 'XHR', 'Fetch']);
const INCIDENTAL = new Set(['Stylesheet', 'Preflight', 'Other']);
const TELEMETRY = /\b(analytics|telemetry|beacon|collect|track(ing)?|metrics|rum|logs?|vitals|envelope)\b/i;

function siteOf(address: string): string {
  const { hostname } = new URL(address);
  return getPublicSuffix(hostname, { ignoreError: true }) ?? hostname;
}

/** Icons, event streams and guesses at the next page, which the browser files under other types. */
function isNeedless({ headers }: Protocol.Network.Request): boolean {
  return Object.entries(headers).some(([name, value]) =>
    /^(accept: (image\/|text\/event-stream$)|(sec-)?purpose: prefetch|next-router-prefetch:)/i.test(
      `${name}: ${value}`,
    ),
  );
}

export function roleOf({ resourceType, request }: Paused, origin: string): Role {
  const url = new URL(request.url);
  if (isNeedless(request)) return 'needless';
  // A frame's text is not part of the page, but one of its own may do work for it.
  if (resourceType === 'Document') return url.origin === origin ? 'incidental' : 'needless';
  if (!CONTENT.has(resourceType)) return INCIDENTAL.has(resourceType) ? 'incidental' : 'needless';
  if (request.method !== 'GET' && TELEMETRY.test(url.pathname)) return 'incidental';
  return siteOf(request.url) === siteOf(origin) ? 'own' : 'foreign';
}

/** The same for a request and its repeats, whose timestamps and random numbers differ. */
export function pollKey(request: Protocol.Network.Request): string {
  const query = /\?.*/;
  const url = request.url.replace(query, (text) => text.replace(/\b(1\d{9}|1\d{12}|0\.\d{8,})\b/g, ''));
  return `${request.method} ${url} ${request.postData ?? ''}`;
}

/** A 4xx for data is an answer, such as "not signed in" or "no such page". For a script it may be a stale link. */
export function lossOf({ resourceType }: Paused, role: Role, outcome: Outcome): 'certain' | 'possible' | undefined {
  if (role !== 'own' && role !== 'foreign') return undefined;
  if ('fault' in outcome || isTransientStatus(outcome.status)) {
    const refused = 'fault' in outcome && outcome.fault === 'private';
    return role === 'own' && !refused ? 'certain' : 'possible';
  }
  return resourceType === 'Script' && outcome.status >= 400 ? 'possible' : undefined;
}
