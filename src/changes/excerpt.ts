import { count, truncate } from '../base/text.ts';
import type { Medium } from './media.ts';
import { isFigure, kindOf, type Passage } from './passages.ts';
import { CELL_BREAK } from './readable.ts';
import type { Edit } from './words.ts';

const CONTEXT = 36;
const EDIT_LENGTH = 90;
/** Of one line. Every figure matters, while two edits give the drift of a rewrite. */
const EDITS_SHOWN = { figures: 8, wording: 2 };

/** The first characters, cut between words where there are any. */
export function opening(text: string, length: number): string {
  return text.length <= length ? text : truncate(text, length).replace(/(?<=\S) \S{0,15}…$/, ' …');
}

function ending(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(-length).replace(/^[\udc00-\udfff]|^\S{0,15}(?= )/, '')}`;
}

/** A row's first cell says what the others are about. */
function leadIn(left: string): string {
  const [name = '', ...cells] = left.split(CELL_BREAK);
  if (cells.length === 0) return ending(left, CONTEXT);
  return opening(name, CONTEXT) + CELL_BREAK + ending(cells.join(CELL_BREAK), CONTEXT);
}

function marked({ removed, added }: Edit, medium: Medium): string {
  const side = (mark: 'removed' | 'added', text: string): string =>
    text && medium[mark](opening(text.replaceAll('\n', ' ¶ '), EDIT_LENGTH));
  const gap = (added || removed).length > EDIT_LENGTH ? ' ' : '';
  return [side('removed', removed), side('added', added)].filter(Boolean).join(' ') + gap;
}

/** A passage on one line: its edits, and enough around them to be understood. */
export function excerptOf(passage: Passage, medium: Medium): string {
  const { edits } = passage;
  const figures = isFigure(passage) ? edits.findLastIndex((edit) => kindOf(edit) !== 'wording') + 1 : 0;
  const shown = edits.slice(0, Math.max(EDITS_SHOWN.wording, Math.min(EDITS_SHOWN.figures, figures)));
  const parts = shown.map((edit, index) => {
    const former = shown[index - 1];
    const gap = edit.left.slice(former ? former.left.length + former.added.length : 0);
    const between = gap.length > CONTEXT ? opening(gap, CONTEXT / 2) + ending(gap, CONTEXT / 2).slice(1) : gap;
    return medium.text(former ? between : leadIn(gap)) + marked(edit, medium);
  });
  const [first] = edits;
  const lines = first ? (first.removed + first.added).split('\n').length : 0;
  const rest = edits.length - shown.length;
  const tail = rest > 0 ? ' …' : medium.text(opening(shown.at(-1)?.right ?? '', CONTEXT));
  return parts.join('') + tail + (lines > 2 ? ` (${count(lines, 'line')})` : '');
}
