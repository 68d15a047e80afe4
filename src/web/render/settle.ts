import type { Sight } from './in-page.ts';

/** How long text and network must rest. */
const QUIET = 300;
/** When the network has rested this long, text that still changes is an animation, and other sites are not waited for. */
const RESTLESS = 4000;
/** After this long, an open request of a page that has its content is a long poll, and a spinner is an ornament. */
const PATIENCE = 10_000;
/** Less text than this is no more than a heading and an apology. */
const THIN = 80;

/** What a page's requests are doing. Polls are left out. */
export interface Activity {
  /** Open requests to the page's own site, and to others. */
  own: number;
  foreign: number;
  /** Milliseconds since one began or ended. */
  idle: number;
}

export interface Moment extends Sight, Activity {
  /** Milliseconds since the page's HTML arrived, and since its text last changed. */
  age: number;
  still: number;
}

export function isThin({ length }: Sight): boolean {
  return length < THIN;
}

/** Whether a page has all the content that it is going to get. */
export function isSettled(moment: Moment, timeout: number): boolean {
  const { loaded, age, idle, own, foreign, busy } = moment;
  if (!loaded || (isThin(moment) && (busy || own + foreign > 0))) return false;
  if (busy && own > 0) return false;
  if (idle >= PATIENCE || age >= timeout * 0.8) return true;
  if (busy || own > 0 || idle < QUIET) return false;
  if (idle >= RESTLESS) return true;
  return moment.length > 0 && moment.still >= QUIET && foreign + moment.timers === 0;
}
