import { FreshcorpusError } from '../base/errors.ts';
import { formatNumber, truncate } from '../base/text.ts';

/** About 10,000 tokens. Clients refuse or cut a result of a few times that. */
export const MAX_RESULT = 40_000;
export const PAGE_LENGTH = 16_000;
/** For the part of a result that is paged. */
const ROOM = 0.9 * MAX_RESULT;

const sizeOf = (value: unknown): number => JSON.stringify(value).length;

function checkOffset(offset: number, length: number): void {
  if (offset > 0 && offset >= length)
    throw new FreshcorpusError('usage', `The offset is past the end, which is at ${formatNumber(length)}.`);
}

/** A stretch of a text, ending at a line's end where one is near. */
export function pageOfText(text: string, offset = 0): { text: string; length: number; next_offset?: number } {
  checkOffset(offset, text.length);
  let most = text.slice(offset, offset + PAGE_LENGTH);
  // Escaped, a control character takes six.
  while (sizeOf(most) > ROOM) most = most.slice(0, most.length >> 1);
  if (offset + most.length === text.length) return { length: text.length, text: most };
  const lineEnd = most.lastIndexOf('\n') + 1;
  const part = lineEnd > PAGE_LENGTH / 2 ? most.slice(0, lineEnd) : most.replace(/[\ud800-\udbff]$/, '');
  return { length: text.length, next_offset: offset + part.length, text: part };
}

/** A result with as much of one of its lists as fits, from `offset` on. */
export function pageOfList<Key extends string>(result: Record<Key, unknown[]>, key: Key, offset = 0): object {
  const list = result[key];
  checkOffset(offset, list.length);
  let end = offset;
  for (let room = ROOM; end < list.length; end++) {
    room -= sizeOf(list[end]);
    if (room < 0 && end > offset) break;
  }
  return { ...result, [key]: list.slice(offset, end), ...(end < list.length && { next_offset: end }) };
}

/** JSON of at most `MAX_RESULT` characters. Where lists or strings must be cut for that, each cut is marked. */
export function boundedJson(value: object): string {
  let json = JSON.stringify(value);
  for (let longest = PAGE_LENGTH; json.length > MAX_RESULT; longest >>= 1) {
    const items = longest >> 7;
    json = JSON.stringify(value, (_, part: unknown) => {
      if (typeof part === 'string') return truncate(part, Math.max(longest, 80));
      if (!Array.isArray(part) || part.length <= items) return part;
      return [...part.slice(0, items), `… and ${formatNumber(part.length - items)} more`];
    });
    if (longest === 0) break;
  }
  return json;
}
