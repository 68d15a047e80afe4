import { inert, inertCode, inertLink } from '../report/markdown.ts';

/** How a description is set down. The first six take text from pages; the rest take what those gave. */
export interface Medium {
  text(text: string): string;
  code(text: string): string;
  link(label: string, url: string): string;
  /** Says where an excerpt is from. */
  label(text: string): string;
  removed(text: string): string;
  added(text: string): string;
  heading(title: string): string;
  warning(title: string, list: string): string;
  /** A page to a row, with its excerpts. */
  table(rows: [page: string, excerpts: string[]][]): string;
  /** What need not be read. */
  aside(title: string, content: string): string;
}

const indented = (text: string, by: string): string => text.replace(/^/gm, by);

export const GITHUB: Medium = {
  text: inert,
  code: inertCode,
  link: inertLink,
  label: (text) => `<i>${inert(text)}:</i>`,
  removed: (text) => `<del>${inert(text)}</del>`,
  added: (text) => `<b>${inert(text)}</b>`,
  heading: (title) => `### ${title}`,
  warning: (title, list) => indented(`[!WARNING]\n**${title}**\n${list}`, '> '),
  table: (rows) =>
    ['| Page | Change |', '|-|-|', ...rows.map(([page, excerpts]) => `| ${page} | ${excerpts.join('<br>')} |`)].join(
      '\n',
    ),
  aside: (title, content) => `<details><summary>${title}</summary>\n\n${content}\n\n</details>`,
};

const flat = (text: string): string => text.replace(/\s+/g, ' ');

/** Edits are marked as `git diff --word-diff` marks them. */
export const TERMINAL: Medium = {
  text: flat,
  code: (text) => `\`${flat(text)}\``,
  link: (_label, url) => url,
  label: (text) => `${flat(text)}:`,
  removed: (text) => `[-${flat(text)}-]`,
  added: (text) => `{+${flat(text)}+}`,
  heading: (title) => `${title}:`,
  warning: (title, list) => `${title}:\n${list}`,
  table: (rows) => rows.map(([page, excerpts]) => `- ${page}\n${indented(excerpts.join('\n'), '    ')}`).join('\n'),
  aside: (title, content) => `${title}:\n${content}`,
};
