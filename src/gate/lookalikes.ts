import { count } from '../base/text.ts';
import type { Hold } from './hold.ts';

/** Pages that differed and now all say the same thing are a maintenance notice or the like, however well written. */
export function judgeLookalikes(alike: number, total: number): Hold | undefined {
  if (alike < 2 || (alike < 3 && alike < total)) return undefined;
  return { kind: 'error', reason: `${count(alike, 'page')} that differed now show the same text` };
}
