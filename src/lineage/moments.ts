import { FreshcorpusError } from '../base/errors.ts';
import { DAY, UNITS } from '../base/time.ts';
import { fetch, isShallow, obtainCommit } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';

/** Which end of its day a date with no time stands for. */
export type Edge = 'start' | 'end';

const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** The time that a date, a date and time, or an age such as `7d` names. UTC, unless it says otherwise. */
export function timeOf(text: string, edge: Edge, now: number): number | undefined {
  const [, amount, unit] = /^(\d{1,4})([smhd])$/.exec(text) ?? [];
  if (unit) return now - Number(amount) * UNITS[unit as keyof typeof UNITS];
  const [, date = '', clock, zone = 'Z'] = DATE.exec(text) ?? [];
  const midnight = Date.parse(`${date}T00:00Z`);
  // The 30th of February would parse, as a day in March.
  if (Number.isNaN(midnight) || !new Date(midnight).toISOString().startsWith(date)) return undefined;
  return clock ? Date.parse(`${date}T${clock}${zone}`) || undefined : midnight + (edge === 'end' ? DAY : 0) - 1;
}

/** False if the clone is still shallow. */
export async function unshallow(repository: Repository): Promise<boolean> {
  await fetch(repository, ['--unshallow']).catch(() => {});
  return !(await isShallow(repository));
}

/** A branch's past. A shallow clone is deepened once that is needed. */
export class Past {
  readonly repository: Repository;
  readonly tip: string;
  /** Says what is missing, if the history could not be had. */
  readonly notices: string[] = [];
  private deepening?: Promise<boolean>;

  constructor(repository: Repository, tip: string) {
    this.repository = repository;
    this.tip = tip;
  }

  /** Whether the whole history is here, or could be fetched. */
  complete(): Promise<boolean> {
    this.deepening ??= this.deepen();
    return this.deepening;
  }

  /** The commit that a ref names, or at which the branch stood at a time. Nothing if the branch began later. */
  async commitAt(moment: string, edge: Edge): Promise<string | undefined> {
    const time = timeOf(moment, edge, Date.now());
    const find = (): Promise<string | undefined> =>
      time === undefined ? this.repository.resolve(`${moment}^{commit}`) : this.commitBefore(time);
    const isId = /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(moment);
    let commit = await find();
    if (commit) return commit;
    const isWhole = await this.complete();
    if (isId) await obtainCommit(this.repository, moment);
    commit = await find();
    if (commit || (isWhole && time !== undefined)) return commit;
    if (!isWhole) throw new FreshcorpusError('git', `"${moment}" is not within reach. ${this.notices.join(' ')}`);
    const forms = 'a date such as 2026-03-01 or 2026-03-01T12:00Z, or an age such as 7d';
    throw new FreshcorpusError('usage', `"${moment}" is neither a commit of this repository nor ${forms}.`);
  }

  private async commitBefore(time: number): Promise<string | undefined> {
    if (time < 0) return undefined;
    const limit = `--min-age=${Math.floor(time / 1000)}`;
    return (await this.repository.run(['rev-list', '-1', '--first-parent', limit, this.tip, '--'])) || undefined;
  }

  private async deepen(): Promise<boolean> {
    if (!(await isShallow(this.repository)) || (await unshallow(this.repository))) return true;
    this.notices.push(
      'This clone is shallow and its older commits could not be fetched, so earlier versions are missing. Run "git fetch --unshallow".',
    );
    return false;
  }
}
