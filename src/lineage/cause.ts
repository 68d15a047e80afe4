import { CAUSE_TRAILER } from '../corpus/change.ts';
import type { Page } from '../corpus/page.ts';
import { listedName } from './paths.ts';
import type { Cause } from './results.ts';

const TRAILER = new RegExp(`^[ \\t]*${CAUSE_TRAILER}: (site|rules)[ \\t\\r]*$`, 'm');

/** Whether the files alone show that no crawl made this change: a crawl writes a new hash or address, at a later time. */
export function isHandMade(before: Page | undefined, after: Page | undefined): boolean {
  if (!(after ?? before)?.contentHash) return true;
  if (!before || !after) return false;
  if (before.contentHash === after.contentHash) return before.url === after.url;
  return (after.contentChangedTime ?? '') < (before.contentChangedTime ?? '');
}

/** What messages say of a page's change. That of a squash merge may hold several of ours, each with its trailer. */
export function causeIn(messages: string, path: string): Cause {
  const pieces = messages.split(TRAILER);
  const parts = pieces.flatMap((text, index) =>
    index % 2 === 0 && pieces[index + 1] ? { words: text.split(/\s+/), cause: pieces[index + 1] as Cause } : [],
  );
  const naming = parts.filter(({ words }) => words.includes(listedName(path)));
  const causes = new Set((naming.length > 0 ? naming : parts).map(({ cause }) => cause));
  // If the site changed the page as well as our rules, it is the site's change that a reader must not miss.
  if (causes.size === 2) return naming.length > 0 ? 'site' : 'unknown';
  return [...causes][0] ?? 'unknown';
}
