import { FreshcorpusError } from '../base/errors.ts';
import { digest } from '../base/hash.ts';
import { HOUR, isoTime } from '../base/time.ts';
import { isRoute, requestUrl } from '../base/url.ts';
import { contentHashOf } from '../corpus/page.ts';
import { pagePath } from '../corpus/paths.ts';
import type { Fingerprint, PageState, SourceState } from '../corpus/state.ts';
import type { Extraction } from '../extract/extraction.ts';
import { isLoginUrl, judgePage } from '../gate/page.ts';
import type { Answer } from '../web/client.ts';
import { robotsDirectives } from '../web/robots.ts';
import { type KnownPages, rulesOf } from './known.ts';
import type { Outcome, Visit } from './outcome.ts';
import { type Body, NotRendered, type Reading, type Site, whyNoBody } from './site.ts';

type Place = Pick<Visit, 'url' | 'path' | 'known'>;
type Finding = Pick<Visit, 'outcome'> & Partial<Visit>;

/** What an address gave last time, and how to tell that it still does. */
interface Memory {
  fingerprint: Fingerprint;
  same(renewed: Partial<Fingerprint>, retrieved: number): Finding;
}

const isGone = (answer: Answer): boolean => answer.kind === 'status' && [404, 410].includes(answer.status);

/** Fetches one address and says what is there, trying the cheapest test first: validators, raw hash, extraction. */
export class Visitor {
  private readonly site: Site;
  private readonly pages: KnownPages;
  private readonly skips: SourceState['skips'];
  private readonly rules: string;
  private readonly startPaths: Set<string>;

  constructor(site: Site, pages: KnownPages, skips: SourceState['skips'] = new Map()) {
    this.site = site;
    this.pages = pages;
    this.skips = skips;
    this.rules = rulesOf(site.source);
    this.startPaths = new Set(site.source.urls.map((url) => this.pathOf(url)));
  }

  /** With `afresh`, nothing remembered about the page is trusted. */
  async visit(url: string, path: string, afresh: boolean): Promise<Visit> {
    const known = await this.pages.get(path);
    const place = { url: known?.url ?? url, path, known };
    if (!this.site.allows(place.url)) return visitOf(place, { outcome: refused('robots.txt disallows it') });
    const retrieved = Date.now();
    const memory = afresh ? undefined : this.memoryOf(place);
    const answer = await this.fetch(place, memory?.fingerprint);
    if (answer.kind === 'not-modified' && memory) return visitOf(place, memory.same({}, retrieved));
    if (answer.kind === 'left')
      return visitOf(place, { outcome: leaving(answer.url, answer.redirect === 'permanent') });
    if (!answer.redirect || this.pathOf(answer.url) === path) {
      return visitOf(place, await this.interpret(place, answer, memory, retrieved));
    }
    const targetPath = this.pathOf(answer.url);
    const there = { url: answer.url, path: targetPath, known: await this.pages.get(targetPath) };
    const target = visitOf(there, await this.interpret(there, answer, undefined, retrieved, path));
    const outcome = { kind: 'redirect', to: answer.url, isPermanent: answer.redirect === 'permanent', target } as const;
    return visitOf(place, { outcome, previous: await this.pages.read(path) });
  }

  private pathOf(url: string): string {
    return pagePath(this.site.source.name, url);
  }

  private memoryOf({ url, path, known }: Place): Memory | undefined {
    const state = known?.state;
    if (state?.rules === this.rules) {
      return {
        fingerprint: state,
        same: (renewed, retrieved) => ({ outcome: { kind: 'unchanged', state: { ...state, ...renewed, retrieved } } }),
      };
    }
    const { fingerprint, reason = '' } = this.skips.get(path) ?? {};
    if (known || fingerprint?.rules !== this.rules || fingerprint.url !== url) return undefined;
    return {
      fingerprint,
      same: (renewed) => ({ outcome: { kind: 'passed', reason }, fingerprint: { ...fingerprint, ...renewed } }),
    };
  }

  private async fetch({ url, path, known }: Place, fingerprint: Fingerprint | undefined): Promise<Answer> {
    // Validators can lie, and a tight contract leaves no time for a full pass to find that out.
    const validators = this.site.scope.termsOf(url).maxAge > HOUR ? fingerprint : undefined;
    const mayFollow = (target: string): boolean => {
      if (!this.site.mayFetch(target)) return false;
      // A mere alias of a known page need not fetch it: that page has its own turn.
      const targetPath = this.pathOf(target);
      return known !== undefined || targetPath === path || !this.pages.files.has(targetPath);
    };
    const answer = await this.site.get(url, { validators, mayFollow });
    const isDenied = answer.kind === 'status' && answer.status === 403;
    if (!isGone(answer) && !isDenied) return answer;

    // A folder and its index.html are one page, though some servers know only one of the two names.
    const twin = url.endsWith('/') ? `${url}index.html` : url.replace(/\/index\.html$/, '/');
    const other = twin !== url && this.site.allows(twin) ? await this.site.get(twin, { mayFollow }) : undefined;
    if (other?.kind === 'body') return other;
    return known && !isDenied ? this.site.get(url, { mayFollow }) : answer;
  }

  private async interpret(
    place: Place,
    answer: Answer,
    memory: Memory | undefined,
    retrieved: number,
    askedPath: string = place.path,
  ): Promise<Finding> {
    if (answer.kind !== 'body') return { outcome: withoutBody(answer, place.known !== undefined) };
    const seen = { rawHash: digest(answer.body), etag: answer.etag, lastModified: answer.lastModified };
    const byHeader = robotsDirectives(answer.robots);
    if (memory?.fingerprint.rawHash === seen.rawHash && memory.fingerprint.url === answer.url && !byHeader.noindex)
      return memory.same(seen, retrieved);
    try {
      const reading = await this.site.read(answer);
      const fingerprint = { ...(reading.isRendered ? {} : seen), url: answer.url, rules: this.rules };
      const finding = await this.consider(
        place,
        answer,
        reading,
        { ...fingerprint, retrieved },
        this.startPaths.has(askedPath),
      );
      // A header can go while the body and its validators stay.
      return byHeader.noindex ? finding : { ...finding, fingerprint };
    } catch (error) {
      if (error instanceof NotRendered)
        return { outcome: { kind: 'held', hold: { kind: 'shell', reason: error.message } } };
      if (!(error instanceof FreshcorpusError) || error.code !== 'site') throw error;
      return { outcome: { kind: 'failed', reason: error.message } };
    }
  }

  private async consider(
    { path, known }: Place,
    answer: Body,
    { page: extraction, isRendered, url: reached, unserved }: Reading,
    sighting: Fingerprint & Pick<PageState, 'retrieved'>,
    isStart: boolean,
  ): Promise<Finding> {
    const forward = requestUrl(extraction.forwardsTo ?? reached);
    if (forward && (this.pathOf(forward) !== path || !forward.startsWith(`${this.site.scope.origin}/`))) {
      return { outcome: leaving(forward, extraction.forwardsTo !== undefined) };
    }
    const { url } = answer;
    const { title, markdown } = extraction;
    const text = { url, title, lang: extraction.lang ?? answer.language, markdown };
    const contentHash = contentHashOf(text);
    const isSame = contentHash === known?.contentHash;
    const previous = isSame && url === known.storedUrl ? undefined : await this.pages.read(path);
    const notFoundPage = isSame || isStart ? undefined : await this.site.notFoundPage();
    const hold = judgePage(extraction, {
      url,
      ...this.site.scope.termsOf(url),
      previous: isSame || !known ? undefined : previous,
      newlyUnserved: unserved?.find((address) => !known?.state?.doesWithout?.includes(shortHash(address))),
      // A site may answer every unknown address with one of its real pages.
      notFoundPage:
        notFoundPage && headingOf(notFoundPage) === (previous && headingOf(previous)) ? undefined : notFoundPage,
    });

    const { noindex, nofollow } = robotsDirectives([...answer.robots, ...extraction.robots]);
    const obeys = this.site.source.respectNoindex;
    // Without a browser behind them, a page's routes are only anchors.
    const links = isRendered ? extraction.links : extraction.links.map((link) => withoutOwnRoute(link, url));
    const found = { previous, links: nofollow && obeys ? [] : links, feeds: extraction.feeds };
    // Error and challenge pages say `noindex` too, and must not pass for removals.
    if (noindex && obeys && (!hold || (!known && hold.kind !== 'challenge'))) {
      return {
        ...found,
        outcome: { kind: 'gone', reason: 'it is marked noindex (set "respect_noindex: false" to keep it)' },
      };
    }
    const sourceModifiedTime = isoTime(extraction.modifiedTime ?? (isRendered ? undefined : answer.lastModified));
    const page = { ...text, contentHash, contentChangedTime: isoTime(sighting.retrieved), sourceModifiedTime };
    const state = { ...sighting, contentHash, textHash: textHashOf(extraction), doesWithout: unserved?.map(shortHash) };
    // What is in the corpus has passed the gate, or was accepted. A selector that misses needs mending all the same.
    const isSettled = isSame && hold?.kind !== 'select';
    return { ...found, outcome: { kind: 'content', page, state, hold: isSettled ? undefined : hold } };
  }
}

function visitOf(place: Place, finding: Finding): Visit {
  return { ...place, links: [], feeds: [], ...finding };
}

function refused(reason: string): Outcome {
  return { kind: 'refused', reason };
}

function leaving(to: string, isPermanent: boolean): Outcome {
  return { kind: 'redirect', to, isPermanent: isPermanent && !isLoginUrl(to) };
}

function withoutBody(answer: Exclude<Answer, Body>, isKnown: boolean): Outcome {
  const reason = whyNoBody(answer);
  if (answer.kind === 'unwanted') return refused(reason);
  if (answer.kind !== 'status') return { kind: 'failed', reason };
  if (isGone(answer)) return { kind: 'gone', reason };
  const isTransient = answer.status >= 500 || [407, 408, 425, 429].includes(answer.status);
  if (isTransient || isKnown) return { kind: 'failed', reason };
  if (![401, 403].includes(answer.status)) return refused(reason);
  return { kind: 'refused', reason: `${reason}; if it needs a login, set "headers"`, isDenial: true };
}

function withoutOwnRoute(link: string, pageUrl: string): string {
  const hash = link.indexOf('#');
  return hash !== -1 && isRoute(link.slice(hash)) && link.slice(0, hash) === pageUrl ? pageUrl : link;
}

function shortHash(text: string): string {
  return digest(text).slice(0, 16);
}

function textHashOf({ title, markdown }: Extraction): string {
  return shortHash(`${title}\n${markdown.replace(/\]\([^\s)]*\)/g, ']')}`);
}

/** The title alone would not do: many sites give every page the same one. */
function headingOf({ title, markdown }: { title: string; markdown: string }): string {
  return `${title}\n${markdown.split('\n', 1)[0]}`;
}
