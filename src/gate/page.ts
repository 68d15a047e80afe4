import type { Extraction } from '../extract/extraction.ts';
import type { Hold } from './hold.ts';
import { isSoftNotFound } from './page-not-found.ts';
import { type Candidate, ERROR, isChallenge, isLogin, NOT_FOUND, readsAs } from './page-notices.ts';
import { readPage } from './page-text.ts';

export interface PageContext {
  url: string;
  /** The version in the corpus. */
  previous?: { title: string; markdown: string };
  /** What the site answered, with 200, for an address that cannot exist. */
  notFoundPage?: Extraction;
  /** A script or data that the page asked for in vain, and that the version in the corpus did not lack. */
  newlyUnserved?: string;
  mustContain: string[];
  minLength: number;
}

/** A page has collapsed if less than this share of its text is left, and the loss is more than a few sentences. */
const LEAST_SHARE_LEFT = 1 / 3;
const SMALLEST_LOSS = 200;

const LOGIN_PATH = /\/((wp-|service)?(log|sign)[-_]?(in|on)|sso|saml2?|authorize|sessions?\/new)(\.\w+)?(\/|$)/i;
const LOGIN_HOST = /^(login|signin|sso|auth|accounts?|id)\./i;
const RETURN_PARAMETER = /[?&](next|continue|redirect\w*|return\w*|callback_?url|samlrequest|client_id)=/i;
const MANUAL_PATH = /\/(docs?|guides?|help|manual|reference|commands?|cli|api|tutorials?|blog|articles?|kb)\//i;

/** Whether a redirect to this address asks the visitor to sign in. `/docs/cli/login` is a page about doing so. */
export function isLoginUrl(url: string): boolean {
  const { hostname = '', pathname = '', search = '' } = URL.parse(url) ?? {};
  const returns = RETURN_PARAMETER.test(search);
  if (LOGIN_PATH.test(pathname)) return returns || !MANUAL_PATH.test(pathname);
  return (LOGIN_HOST.test(hostname) || /\/o?auth2?(\/|$)/i.test(pathname)) && (returns || pathname === '/');
}

/** Why a fetched page must not enter the corpus, or nothing if it may. */
export function judgePage(page: Extraction, context: PageContext): Hold | undefined {
  const { url, previous, notFoundPage, newlyUnserved } = context;
  const candidate: Candidate = { page, url, text: readPage(page), before: previous && readPage(previous) };
  if (isChallenge(candidate)) return { kind: 'challenge', reason: 'it is a challenge that keeps bots out' };
  if (isLogin(candidate)) return { kind: 'login', reason: 'it asks the visitor to sign in' };
  if (page.signals.shell) return { kind: 'shell', reason: 'it is an empty shell that a script has yet to fill' };
  // An outage answers every address alike, and must not be taken for a page that is gone.
  if (readsAs(candidate, ERROR) && !readsAs(candidate, NOT_FOUND))
    return { kind: 'error', reason: 'it is an error page' };
  if (isSoftNotFound(candidate, notFoundPage)) return { kind: 'soft-404', reason: 'it is a "not found" page' };
  if (page.signals.selectMissed) return { kind: 'select', reason: '`content.select` matches nothing on it' };
  if (newlyUnserved && candidate.text.plain.length < (candidate.before?.plain.length ?? 0))
    return { kind: 'partial', reason: `it lost text, and did not get ${newlyUnserved}` };
  return judgeText(candidate, context);
}

function judgeText({ page, text, before }: Candidate, { mustContain, minLength }: PageContext): Hold | undefined {
  const spaced = (words: string): string => words.replace(/\s+/g, ' ').normalize();
  const lacks = (words: string): boolean =>
    !page.markdown.includes(words) && !spaced(text.plain).includes(spaced(words));
  const missing = mustContain.find(lacks);
  if (missing !== undefined) return { kind: 'must-contain', reason: `it does not contain ${JSON.stringify(missing)}` };
  const { length } = text.plain;
  if (length < minLength)
    return { kind: 'too-short', reason: `it has ${length} characters of text, fewer than ${minLength}` };
  const was = before?.plain.length ?? 0;
  const isEmptied = was > 0 && page.markdown === '';
  if (isEmptied || (length < was * LEAST_SHARE_LEFT && was - length >= SMALLEST_LOSS))
    return { kind: 'collapsed', reason: `it lost ${Math.floor((1 - length / was) * 100)}% of its text` };
  return undefined;
}
