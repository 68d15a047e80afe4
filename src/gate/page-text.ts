/** A page's Markdown as the gate reads it. */
export interface PageText {
  /** As a reader sees it: no link targets, escapes or emphasis. */
  plain: string;
  /** The title, and the headings that open the page. */
  names: string[];
  /** It has code, a table or several sections, as a page about a subject has and a notice has not. */
  isStructured: boolean;
}

/** An escape or a code span, whose text stays, or else a link's target or a mark, which goes. */
const SYNTAX =
  /\\([!-/:-@[-`{-~])|(`{1,2})([^`\n]+)\2|\]\((?:\\.|[^\s)\\\]]){0,2100}\)|^#{1,6} |^ *`{3,}.*|!?\[|\*(?! )|(?<! )\*|~~/gm;

export function readPage({ title, markdown }: { title: string; markdown: string }): PageText {
  const plain = markdown
    .replace(SYNTAX, (_, escaped = '', _ticks, code = '') => escaped + code)
    .replace(/\n+/g, '\n')
    .trim();
  const opening = markdown.slice(0, 300).match(/^#{1,3} .*/gm) ?? [];
  const names = [title, ...opening.slice(0, 2).map((heading) => heading.replace(/^#+ |[\\*]/g, ''))];
  const sections = markdown.match(/^#{2,6} /gm)?.length ?? 0;
  return { plain, names, isStructured: sections > 2 || /^ *```|^\| -/m.test(markdown) };
}
