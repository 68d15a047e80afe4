import { sum } from '../base/collections.ts';
import { count, formatNumber } from '../base/text.ts';
import { abridged } from './lines.ts';
import type { Report } from './report.ts';

/** How a file's chunks in the store differ from git. */
export interface Drift {
  path: string;
  missing: number;
  stale: number;
  extra: number;
  /** Stored, but out of reach of vector search. */
  unindexed: number;
}

export interface Verification extends Pick<Report, 'ok' | 'store' | 'sources' | 'notices' | 'errors'> {
  repaired: boolean;
  drift: Drift[];
}

const FAULTS = ['missing', 'stale', 'extra', 'unindexed'] as const;

export function formatVerification({ store, sources, drift, repaired, notices }: Verification): string {
  if (!store) return notices.join('\n');
  const chunks = count(
    sum(sources, ({ index }) => index?.chunks ?? 0),
    'chunk',
  );
  if (drift.length === 0) return [`The ${store} matches git: ${chunks}.`, ...notices].join('\n');
  const files = drift.map((file) => {
    const faults = FAULTS.filter((fault) => file[fault] > 0).map((fault) => `${formatNumber(file[fault])} ${fault}`);
    return `${file.path}: ${faults.join(', ')}`;
  });
  const embedded = count(
    sum(sources, ({ index }) => index?.tokens_embedded ?? 0),
    'token',
  );
  return [
    `The ${store} ${repaired ? 'differed' : 'differs'} from git in ${count(drift.length, 'file')}:`,
    ...abridged(files, 20).map((line) => `  ${line}`),
    repaired
      ? `Repaired, embedding ${embedded}. It now holds ${chunks}.`
      : `"freshcorpus verify --repair" mends it, embedding ${embedded}.`,
    ...notices,
  ].join('\n');
}
