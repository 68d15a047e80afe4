import { type CronExpression, CronExpressionParser } from 'cron-parser';
import { DAY, formatDuration, HOUR, MINUTE } from '../base/time.ts';
import type { Source } from '../config/types.ts';
import type { Trigger } from './workflows.ts';

/** Long enough to meet every month's length, and a yearly run twice. */
const DAYS_AHEAD = 2 * 366;
/** GitHub runs no schedule more often. */
const SHORTEST_GAP = 5 * MINUTE;

function parsed({ cron, timezone = 'UTC' }: Trigger, now: number): CronExpression[] {
  try {
    const expression = CronExpressionParser.parse(cron, { tz: timezone, currentDate: now });
    return cron.trim().split(/\s+/).length === 5 ? [expression] : [];
  } catch {
    return [];
  }
}

/** As in cron: where both the day of the month and that of the week are given, either will do. */
function runsOn({ fields: { month, dayOfMonth, dayOfWeek } }: CronExpression, day: Date): boolean {
  const has = ({ values }: { values: readonly unknown[] }, value: number): boolean => values.includes(value);
  const isDate = has(dayOfMonth, day.getUTCDate());
  const isWeekday = has(dayOfWeek, day.getUTCDay()) || has(dayOfWeek, day.getUTCDay() || 7);
  const isDay = dayOfMonth.isWildcard || dayOfWeek.isWildcard ? isDate && isWeekday : isDate || isWeekday;
  return isDay && has(month, day.getUTCMonth() + 1);
}

/** A day's runs, from its midnight, and the longest wait between two of them. */
function dayPlan(expressions: CronExpression[]): { times: number[]; gap: number } {
  const times = expressions
    .flatMap(({ fields }) => fields.hour.values.flatMap((h) => fields.minute.values.map((m) => h * HOUR + m * MINUTE)))
    .sort((a, b) => a - b);
  return { times, gap: Math.max(0, ...times.map((time, index) => time - (times[index - 1] ?? time))) };
}

/**
 * The longest wait between two runs, daylight saving aside. It goes by the parsed fields, for stepping through a
 * year's runs would take longer than a quiet refresh.
 */
export function longestGap(triggers: Trigger[], now: number): number | undefined {
  const expressions = triggers.flatMap((trigger) => parsed(trigger, now));
  const plans = new Map<string, ReturnType<typeof dayPlan>>();
  let longest: number | undefined;
  let last: number | undefined;
  for (let day = 0, midnight = now - (now % DAY); day < DAYS_AHEAD; day++, midnight += DAY) {
    const active = expressions.map((expression) => runsOn(expression, new Date(midnight)));
    const { times, gap } = plans.get(String(active)) ?? dayPlan(expressions.filter((_, index) => active[index]));
    plans.set(String(active), { times, gap });
    if (times[0] === undefined) continue;
    if (last !== undefined) longest = Math.max(longest ?? SHORTEST_GAP, gap, midnight + times[0] - last);
    last = midnight + (times.at(-1) ?? 0);
  }
  return longest;
}

/** How long a page that is left out now may have to wait: for the next run, which may be half an interval late. */
export function horizonOf(triggers: Trigger[], now: number): number | undefined {
  const runs = triggers.flatMap((trigger) => parsed(trigger, now)).flatMap((expression) => expression.take(2));
  const [next, following] = [...new Set(runs.map((run) => run.getTime()))].sort((a, b) => a - b);
  if (next === undefined || following === undefined) return undefined;
  return next - now + Math.max(following - next, SHORTEST_GAP) / 2;
}

/** What to say if the schedule cannot meet one of a source's contracts. */
export function scheduleNotice(source: Source, triggers: Trigger[], now: number): string | undefined {
  const gap = longestGap(triggers, now);
  const contracts = [
    { maxAge: source.maxAge, of: '' },
    ...source.pages.flatMap(({ glob, maxAge }) => (maxAge ? { maxAge, of: ` for ${glob}` } : [])),
  ];
  const [tightest] = contracts.sort((a, b) => a.maxAge - b.maxAge);
  if (gap === undefined || !tightest || gap <= tightest.maxAge) return undefined;
  const files = [...new Set(triggers.map(({ file }) => file))].join(' and ');
  const contract = `a max_age of ${formatDuration(tightest.maxAge)}${tightest.of}`;
  return `The schedule in ${files} leaves up to ${formatDuration(gap)} between runs, so it cannot meet ${contract}. Run it more often, or raise max_age.`;
}
