const TARGET = String.raw`\]\((?:[^()\s\\]|\\.|\([^()\s]{0,200}\)){0,2048}(?: "[^"\n]{0,300}")?\)`;
/** Every repeat is bounded, so that unbalanced markup cannot make a scan quadratic. */
const MARKUP = new RegExp(
  [
    String.raw`\\([!-/:-@[-${'`'}{-~])`,
    '(`{1,3})([^\\n]{1,500}?)\\2',
    TARGET,
    String.raw`!?\[(?=(?:[^[\]\\]|\\.|\[[^[\]]{0,100}\]){0,500}\]\()`,
    String.raw`\*+(?=\S)|(?<=\S)\*+`,
    '(<br>)',
  ].join('|'),
  'g',
);
const LINE_MARKERS = /^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)]|#{1,6}) )){1,20}/gm;

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** What a reader sees of inline Markdown: no link targets, emphasis, backticks or escapes. */
export function plainInline(markdown: string): string {
  return oneLine(markdown.replace(MARKUP, (_, escaped, _ticks, code, br) => escaped ?? code ?? (br ? ' ' : '')));
}

export function plainProse(markdown: string): string {
  return plainInline(markdown.replace(LINE_MARKERS, ''));
}

export function plainRow(markdown: string): string {
  return plainProse(markdown.replace(/^[ \t>|:-]*$/gm, '').replace(/(?<!\\)\|/g, ' '));
}

/** Rules drawn in characters say nothing, and cost many tokens. */
export function plainCode(markdown: string): string {
  return oneLine(markdown.replace(/^[ \t>]*(?:`{3,}|~{3,})[\w+#-]*$/gm, '').replace(/[-+=─]{4,}/g, ' '));
}
