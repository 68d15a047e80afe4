import { compare } from '../base/text.ts';
import type { PageChange } from '../corpus/change.ts';
import { formatPage } from '../corpus/page.ts';
import { type Fingerprint, NEVER, type Skip, type SourceState, type Trouble } from '../corpus/state.ts';
import type { Hold } from '../gate/hold.ts';
import { judgeLookalikes } from '../gate/lookalikes.ts';
import { judgeRemovals } from '../gate/removals.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Files } from '../git/trees.ts';
import { type Decision, type Policy, unlessHeld } from './decide.ts';
import { findDuplicates } from './duplicates.ts';
import type { Address } from './frontier.ts';
import type { KnownPage, KnownPages } from './known.ts';
import type { Visit } from './outcome.ts';

type Removal = Extract<Decision, { kind: 'remove' }> & { page: KnownPage };

/** Turns a crawl's decisions into changes to the corpus and a new state. */
export class Ledger {
  readonly state: SourceState;
  /** What went wrong, and what was passed over, in this crawl. */
  readonly troubled = new Set<string>();
  readonly skips = new Map<string, Skip>();
  private readonly changes = new Map<string, PageChange>();
  private readonly removals: Removal[] = [];
  /** Stored pages that now read differently, by what they now say. */
  private readonly rewritten = new Map<string, KnownPage[]>();
  private readonly before: SourceState;
  private readonly committed: Files;
  private readonly blobs: Pick<Blobs, 'add'>;

  constructor(committed: Files, state: SourceState, blobs: Pick<Blobs, 'add'>) {
    this.before = state;
    this.committed = committed;
    this.blobs = blobs;
    const { pages, troubles, skips } = state;
    this.state = { ...state, pages: new Map(pages), troubles: new Map(troubles), skips: new Map(skips) };
    for (const path of state.drafts) {
      const draft = pages.get(path);
      if (draft && !committed.has(path)) this.changes.set(path, { path, url: draft.url, after: draft.blob });
    }
  }

  /** Pages that are in no commit yet. */
  get drafts(): string[] {
    return [...this.changes.values()].filter((change) => !change.before).map((change) => change.path);
  }

  record(visit: Visit, decision: Exclude<Decision, { kind: 'skip' }>): void {
    const { path, known, outcome } = visit;
    if (known && outcome.kind === 'content' && outcome.page.contentHash !== known.contentHash) {
      const { textHash } = outcome.state;
      if (!this.rewritten.get(textHash)?.push(known)) this.rewritten.set(textHash, [known]);
    }
    if (decision.kind === 'held') this.hold(visit, decision.hold);
    else if (decision.kind === 'failed') this.trouble(visit, { stage: 'fetch', reason: decision.reason });
    else if (decision.kind === 'remove' && known) this.remove(known, decision);
    else {
      if (decision.kind === 'unchanged') this.state.pages.set(path, decision.state);
      if (decision.kind === 'write') this.write(visit, decision);
      this.state.troubles.delete(path);
      this.state.skips.delete(path);
    }
  }

  remove(page: KnownPage, removal: Extract<Decision, { kind: 'remove' }>): void {
    this.removals.push({ ...removal, page });
  }

  skip({ url, path }: Address, reason: string, retry: number, fingerprint?: Fingerprint): void {
    this.forget(path);
    this.skips.set(path, { url, reason, retry });
    this.state.skips.set(path, { url, reason, retry, fingerprint });
  }

  forget(path: string): void {
    for (const map of [this.state.pages, this.state.troubles, this.state.skips]) map.delete(path);
  }

  /** Drops the addresses that never gave a page. A full pass finds again those that are still linked. */
  forgetStrangers(): void {
    this.state.skips.clear();
    for (const path of this.state.troubles.keys()) if (!this.committed.has(path)) this.state.troubles.delete(path);
  }

  private hold(address: Address, { kind, reason }: Hold): void {
    this.trouble(address, { stage: 'gate', kind, reason });
  }

  private trouble({ url, path }: Address, what: Omit<Trouble, 'url' | 'since'>): void {
    const trouble = { url, ...what, since: this.before.troubles.get(path)?.since ?? Date.now() };
    this.troubled.add(path);
    this.state.troubles.set(path, trouble);
    this.state.skips.delete(path);
  }

  private write({ path, known, previous }: Visit, { content, doubt }: Extract<Decision, { kind: 'write' }>): void {
    const { page, state } = content;
    const isSame = page.contentHash === known?.contentHash;
    const unchangedUntil = isSame ? known.state?.unchangedUntil : known?.state?.retrieved;
    if (isSame && page.url === known.storedUrl) {
      this.state.pages.set(path, { ...state, blob: known.blob, unchangedUntil });
      return;
    }
    // At a new address with the same content, the file keeps its times and any correction.
    const after = this.blobs.add(formatPage(isSame && previous ? { ...previous, url: page.url } : page));
    const byRules =
      state.rawHash !== undefined && known?.state?.rawHash === state.rawHash && known.state.rules !== state.rules;
    this.changes.set(path, { path, url: page.url, before: this.committed.get(path), after, byRules, doubt });
    this.state.pages.set(path, { ...state, blob: after, unchangedUntil });
  }

  /** Settles what needs the whole picture: duplicates, moves and removals. `alarm` holds every removal. */
  async close(pages: KnownPages, policy: Policy, alarm?: Hold): Promise<PageChange[]> {
    if (!policy.accept) this.holdLookalikes(pages.files.size);
    const leaving = new Set(this.removals.map(({ page }) => page.path));
    const staying = new Map([...this.state.pages].filter(([path]) => !leaving.has(path)));
    const isNew = (path: string): boolean => this.changes.has(path) && !this.committed.has(path);
    for (const [path, original] of findDuplicates(staying, isNew)) {
      this.skip({ path, url: staying.get(path)?.url ?? '' }, `it repeats ${original}`, NEVER);
      this.changes.delete(path);
    }

    const lost = await this.pairMoves(pages);
    const hold = judgeRemovals(lost.length, pages.files.size) ?? alarm;
    for (const removal of lost) {
      const decision = hold
        ? unlessHeld({ ...hold, reason: `${removal.reason}, and ${hold.reason}` }, policy, removal)
        : removal;
      if (decision.kind === 'remove') this.drop(removal.page, decision);
      else if (decision.kind === 'held') this.hold(removal.page, decision.hold);
    }
    return [...this.changes.values()].sort((a, b) => compare(a.path, b.path));
  }

  private holdLookalikes(total: number): void {
    for (const group of this.rewritten.values()) {
      const formerTexts = new Set(group.map(({ state, contentHash }) => state?.textHash ?? contentHash));
      const hold = judgeLookalikes(formerTexts.size, total);
      for (const page of group) {
        if (!hold || !this.committed.has(page.path) || !this.changes.delete(page.path)) continue;
        if (page.state) this.state.pages.set(page.path, page.state);
        else this.state.pages.delete(page.path);
        this.hold(page, hold);
      }
    }
  }

  /** Finds where removed pages went, by redirect or by their text. Gives those that went nowhere. */
  private async pairMoves(pages: KnownPages): Promise<Removal[]> {
    if (this.removals.length === 0) return [];
    const arrivals = [...this.changes.values()].filter((change) => !change.before);
    const byContent = Map.groupBy(arrivals, ({ path }) => this.state.pages.get(path)?.contentHash);
    const byText = Map.groupBy(arrivals, ({ path }) => this.state.pages.get(path)?.textHash);
    const lost: Removal[] = [];
    for (const removal of this.removals) {
      const { page, movedTo = '' } = removal;
      const candidates = [
        this.changes.get(movedTo),
        byContent.get(page.contentHash)?.pop(),
        byText.get(page.state?.textHash ?? '')?.pop(),
      ];
      const arrival = candidates.find((change) => change?.after && !change.before && !change.movedFrom);
      if (!arrival) {
        lost.push(removal);
        continue;
      }
      if (this.committed.has(page.path)) arrival.movedFrom = page.path;
      const state = this.state.pages.get(arrival.path);
      const former = state?.contentHash === page.contentHash ? await pages.read(page.path) : undefined;
      if (state && former) state.blob = arrival.after = this.blobs.add(formatPage({ ...former, url: arrival.url }));
      this.drop(page, removal);
    }
    return lost;
  }

  private drop({ path, storedUrl: url }: KnownPage, { reason, doubt }: Pick<Removal, 'reason' | 'doubt'>): void {
    const before = this.committed.get(path);
    if (before) this.changes.set(path, { path, url, before, doubt });
    else this.changes.delete(path);
    this.forget(path);
    // It may come back with no new link to it, so each crawl looks until the next full pass.
    this.state.skips.set(path, { url, reason, retry: 0 });
  }
}
