import { count } from '../base/text.ts';
import { formatDuration, SECOND } from '../base/time.ts';
import { type LatePage, type ProbeResult, type SourceStatus, STAGES, type Stage } from '../freshness/status.ts';
import { remedyFor } from './remedies.ts';

/** What is wrong at one stage, in words that the terminal, the job summary and the issue share. */
export interface Breach {
  stage: Stage;
  headline: string;
  pages: LatePage[];
  remedy: string;
}

export const formatSeconds = (seconds: number): string => formatDuration(seconds * SECOND);

/** `2h over its 1d` */
export function lateness({ age, limit }: LatePage): string {
  return age === null ? 'age unknown' : `${formatSeconds(age - limit)} over its ${formatSeconds(limit)}`;
}

function probeFailure({ question, missing, forbidden }: ProbeResult): string {
  const quoted = (texts: string[]): string => texts.map((text) => `"${text}"`).join(', ');
  const faults = [
    ...(missing.length > 0 ? [`lack ${quoted(missing)}`] : []),
    ...(forbidden.length > 0 ? [`hold ${quoted(forbidden)}`] : []),
  ];
  return `the results for the probe "${question}" ${faults.join(' and ')}`;
}

export function breachesOf({ name, problems, late, probes }: SourceStatus): Breach[] {
  const whole = problems.map(({ stage, reason }) => ({
    stage,
    headline: reason.replace(/\.$/, ''),
    pages: [],
    remedy: remedyFor(name, { stage }),
  }));
  const paged = [...Map.groupBy(late, (page) => remedyFor(name, page))].map(([remedy, pages]) => {
    const isKnown = pages.some(({ age }) => age !== null);
    const headline = `${count(pages.length, 'page')} ${isKnown ? 'late' : 'of unknown age'}`;
    return { stage: pages[0]?.stage ?? 'fetch', headline, pages, remedy };
  });
  const probed = probes
    .filter(({ ok }) => !ok)
    .map((probe) => ({
      stage: 'index' as const,
      headline: probeFailure(probe),
      pages: [],
      remedy: 'See what "freshcorpus search" finds, then mend the page or the probe.',
    }));
  return [...whole, ...paged, ...probed].sort((a, b) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage));
}
