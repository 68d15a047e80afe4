import { SECOND } from './time.ts';

/** A run that has not renewed its claim for this long is taken to be dead. */
export const LEASE = 90 * SECOND;

const runsInThisProcess = new Set<string>();

/** Whether a run on this machine is still at work. A long-lived process outlasts many runs, hence the id. */
export function isAlive(pid: number, runId: string): boolean {
  if (pid === process.pid) return runsInThisProcess.has(runId);
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Does a run's work, calling `renew` often enough to keep its claim. */
export async function whileAlive<T>(runId: string, renew: () => Promise<void>, work: () => Promise<T>): Promise<T> {
  const timer = setInterval(renew, LEASE / 6).unref();
  runsInThisProcess.add(runId);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    runsInThisProcess.delete(runId);
  }
}
