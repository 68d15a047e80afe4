import type { Block } from './blocks.ts';

const ESCAPE = /\\(?<escaped>[!-/:-@[-`{-~])/;
const CODE = /(?<ticks>`{1,3})(?<code>[^\n]{1,500}?)\k<ticks>/;
const LINK_START = /!?\[(?=(?:[^[\]\\]|\\.|\[[^[\]]*\])*\]\()/;
/** The entries of a table of contents are renumbered with their sections. */
const LINK_NUMBER =
  /(?:(?:\d+|[A-Z])(?:\.\d+)*\.\s|(?:Section|Chapter|Table|Figure|Example)\s(?:\d+|[A-Z])(?:\.\d+)*(?=\]))?/;
const LINK_END = /\]\((?:[^()\s\\]|\\.|\([^()\s]*\))*(?: "[^"\n]*")?\)/;
/** Such as `§` or `↗`. */
const SYMBOL_LINK = new RegExp(String.raw`\[[§¶#↗↩]${LINK_END.source}`);
const EMPHASIS = /\*+(?=\S)|(?<=\S)\*+/;
const INLINE = new RegExp(
  [
    ESCAPE.source,
    CODE.source,
    SYMBOL_LINK.source,
    LINK_START.source + LINK_NUMBER.source,
    LINK_END.source,
    EMPHASIS.source,
  ].join('|'),
  'g',
);
const LINE_MARKERS = /^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)]|#{1,6}) ))+|^\[[^\]\n]+\]: \S+$/gm;
const FENCE = /^[ \t>]*(?:`{3,}|~{3,})[\w+#-]*$/gm;
/** Rules drawn in characters say nothing, and cost many tokens. */
const RULE = /[-+=─]{4,}/g;

export function oneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** What a reader sees of inline Markdown: no link targets, emphasis, backticks or escapes. */
export function plainInline(markdown: string): string {
  return oneLine(markdown.replace(INLINE, '$<escaped>$<code>').replaceAll('<br>', ' '));
}

function plainProse(markdown: string): string {
  return plainInline(markdown.replace(LINE_MARKERS, '').replace(RULE, ' '));
}

/** The words of a block, or of a part of one, on one line. */
export function plainText(kind: Block['kind'], markdown: string): string {
  if (kind === 'code') return oneLine(markdown.replace(FENCE, '').replace(RULE, ' '));
  if (kind === 'heading') return plainInline(markdown.replace(/^ *#+ |(?<= )#+ *$|^[-=]+ *$/gm, ''));
  if (kind === 'html') return oneLine(markdown.replace(/<\/?[a-z][^<>]*>/gi, ' '));
  if (kind === 'row') return plainProse(markdown.replace(/^[ \t>|:-]*$/gm, '').replace(/(?<!\\)\|/g, ' '));
  return plainProse(markdown);
}
