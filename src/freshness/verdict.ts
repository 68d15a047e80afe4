import { compare } from '../base/text.ts';
import { SECOND } from '../base/time.ts';
import { scopeOf } from '../config/scope.ts';
import type { Source } from '../config/types.ts';
import { type Clock, clockOf, holderOf, isLate, type PageFacts, shareUsed } from './clocks.ts';
import type { SourceStatus, Spread } from './status.ts';

export type Judge = (page: PageFacts) => Clock | undefined;
export type Tally = Pick<SourceStatus, 'contract_used' | 'observation_age' | 'waiting' | 'late'>;

export const seconds = (milliseconds: number): number => Math.round(milliseconds) / SECOND;

export function judgeOf(source: Source, outage: string | undefined, now: number): Judge {
  const { maxAge, reviewWithin } = source;
  const scope = source.pages.some((rule) => rule.maxAge !== undefined) ? scopeOf(source) : undefined;
  return (page) =>
    clockOf(page, { maxAge: scope && page.url ? scope.termsOf(page.url).maxAge : maxAge, reviewWithin, outage }, now);
}

/** By nearest rank, from milliseconds. */
export function spreadOf(spans: number[]): Spread | null {
  if (spans.length === 0) return null;
  const sorted = Float64Array.from(spans).sort();
  const at = (share: number): number => seconds(Math.max(0, sorted[Math.ceil(share * sorted.length) - 1] ?? 0));
  return { median: at(0.5), p95: at(0.95), worst: at(1) };
}

export function tallyPages(pages: PageFacts[], judge: Judge, now: number): Tally {
  const waiting = { fetch: 0, gate: 0, review: 0, index: 0 };
  const ages: number[] = [];
  const late: [PageFacts, Clock][] = [];
  let used = 0;
  for (const page of pages) {
    const [clock, holder] = [judge(page), holderOf(page)];
    if (holder) waiting[holder]++;
    if (page.retrieved !== undefined) ages.push(now - page.retrieved);
    if (clock && Number.isFinite(clock.age)) used = Math.max(used, shareUsed(clock));
    if (isLate(clock)) late.push([page, clock]);
  }
  const excess = (clock: Clock): number => (Number.isFinite(clock.age) ? shareUsed(clock) : 0);
  late.sort(([a, first], [b, second]) => excess(second) - excess(first) || compare(a.path, b.path));
  return {
    contract_used: Number(used.toFixed(4)),
    observation_age: spreadOf(ages),
    waiting,
    late: late.map(([{ url, path, trouble }, { stage, reason, age, limit }]) => ({
      url,
      path,
      stage,
      reason,
      age: Number.isFinite(age) ? seconds(age) : null,
      limit: seconds(limit),
      hold: stage === 'gate' ? trouble?.kind : undefined,
    })),
  };
}

export function verdictOf({
  late,
  problems,
  probes,
}: Pick<SourceStatus, 'late' | 'problems' | 'probes'>): SourceStatus['verdict'] {
  if (late.some(({ age }) => age !== null) || probes.some(({ ok }) => !ok)) return 'late';
  return late.length + problems.length > 0 ? 'unknown' : 'fresh';
}
