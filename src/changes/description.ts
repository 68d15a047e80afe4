import { count, truncate } from '../base/text.ts';
import { lastingName } from '../chunk/trail.ts';
import { excerptOf, opening } from './excerpt.ts';
import { GITHUB, type Medium, TERMINAL } from './media.ts';
import { isFigure } from './passages.ts';
import type { PageLink, PageSummary, Repeat, Summary } from './summary.ts';

export type Remark = PageLink & { reason: string };

/** All that a description tells. */
export interface Facts extends Summary {
  added: PageLink[];
  moved: (PageLink & { from: string })[];
  removed: PageLink[];
  /** Changes that are offered though the gate doubts them, and pages that it keeps out. */
  doubts: Remark[];
  held: Remark[];
  /** Our own sentences, to go first. */
  lead: string[];
}

/** GitHub takes 65,536 characters. */
const LONGEST_BODY = 65_000;
const MOST_LISTED = { github: 256, terminal: 20 };
/** Of a longer list, the rest is folded away. */
const IN_SIGHT = 12;
const EXCERPTS = { figures: 6, wording: 2 };

/** Some sites make a heading of a note's label, which says nothing about the place. */
const CALLOUT = /^(note|tip|important|caution|warning)$/i;

/** Sets down facts in one medium, with at most `limit` pages to a list. */
class Writer {
  private readonly medium: Medium;
  private readonly limit: number;

  constructor(medium: Medium, limit: number) {
    this.medium = medium;
    this.limit = limit;
  }

  blocks(facts: Facts): string[] {
    const { medium } = this;
    const links = (pages: PageLink[]): string => bullets(pages.map((page) => this.link(page)));
    const remarks = (pages: Remark[]): string =>
      bullets(pages.map((page) => `${this.link(page)}: ${medium.text(truncate(page.reason, 200))}`));
    const moves = (pages: Facts['moved']): string =>
      bullets(pages.map((page) => `${this.link(page)}, from ${medium.code(truncate(page.from, 200))}`));
    const rows = (pages: PageSummary[]): string => medium.table(pages.map((page) => this.row(page)));
    const aside = (title: string, pages: PageLink[]): string[] =>
      pages.length > 0 ? [medium.aside(`${count(pages.length, 'page')} ${title}`, this.capped(pages, links))] : [];
    const hasFigure = ({ passages }: PageSummary): boolean => passages.some(isFigure);
    const { doubts, repeats } = facts;
    return [
      ...facts.lead,
      ...(doubts.length > 0 ? [medium.warning('Check these first', this.capped(doubts, remarks, IN_SIGHT))] : []),
      ...this.section('Prices and numbers', facts.pages.filter(hasFigure), rows, 2 * IN_SIGHT),
      ...(repeats.length > 0
        ? [medium.heading('Repeated edits'), bullets(repeats.map((each) => this.repeat(each)))]
        : []),
      ...this.section('Removed', facts.removed, links),
      ...this.section('Added', facts.added, links),
      ...this.section('Moved', facts.moved, moves),
      ...this.section(
        'Wording',
        facts.pages.filter((page) => !hasFigure(page)),
        rows,
      ),
      ...this.section('Held back', facts.held, remarks),
      ...aside('with only the repeated edits', facts.repeatsOnly),
      ...aside('with only new section numbers', facts.numberingOnly),
      ...aside('with the same words in another order or format', facts.markupOnly),
    ];
  }

  private section<T>(title: string, pages: T[], write: (pages: T[]) => string, inSight = IN_SIGHT): string[] {
    if (pages.length === 0) return [];
    const { medium, limit } = this;
    const heading = medium.heading(`${title} (${count(pages.length, 'page')})`);
    if (limit <= 2 * inSight || pages.length <= 1.5 * inSight) return [heading, this.capped(pages, write)];
    const rest = pages.slice(inSight);
    const folded = medium.aside(count(rest.length, 'more page'), this.capped(rest, write, limit - inSight));
    return [heading, write(pages.slice(0, inSight)), folded];
  }

  private capped<T>(pages: T[], write: (pages: T[]) => string, most = this.limit): string {
    const shown = pages.slice(0, Math.min(most, this.limit));
    const rest = pages.length - shown.length;
    return [
      ...(shown.length > 0 ? [write(shown)] : []),
      ...(rest > 0 ? [`${count(rest, 'page')} left out.`] : []),
    ].join('\n\n');
  }

  private link({ title, url }: PageLink): string {
    return this.medium.link(opening(title, 60), url);
  }

  private row(page: PageSummary): [string, string[]] {
    const { medium } = this;
    const { passages } = page;
    const figures = Math.min(EXCERPTS.figures, passages.filter(isFigure).length);
    const shown = passages.slice(0, Math.max(figures + 1, EXCERPTS.wording));
    const excerpts = shown.map((passage, index) => {
      const section = lastingName(passage.heading.split(' > ').findLast((name) => !CALLOUT.test(name)) ?? '');
      const text = excerptOf(passage, medium);
      const isKnown = passage.heading === shown[index - 1]?.heading || lastingName(page.title).startsWith(section);
      const isPlain = passage.kind !== 'link' && isKnown;
      return isPlain ? text : `${medium.label(passage.kind === 'link' ? 'Link' : opening(section, 40))} ${text}`;
    });
    const rest = passages.length - shown.length;
    return [
      `${this.link(page)}${rest > 0 ? ` (${shown.length} of ${count(passages.length, 'change')})` : ''}`,
      excerpts,
    ];
  }

  private repeat({ edit, kind, pages, silencer }: Repeat): string {
    const { medium } = this;
    const [removed, added] = [edit.removed, edit.added].map(
      (text) => text.trim() && medium.code(opening(text.trim(), 80)),
    );
    const what =
      removed && added ? `${removed} → ${added}` : added ? `${added} added` : `${removed || 'A space'} removed`;
    const where = `${kind === 'link' ? 'in links ' : ''}on ${count(pages.length, 'page')}`;
    const line = `${what} ${where}, such as ${this.link(pages[0] as PageLink)}`;
    if (!silencer) return line;
    const rule = medium.code(`ignore: ['${silencer.pattern.replaceAll("'", "''")}']`);
    const caveat = silencer.isTooWide ? ' (it matches other text too)' : '';
    return `${line}\n  - To silence it, put ${rule} under the source's ${medium.code('content')}${caveat}`;
  }
}

function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** GitHub Markdown that fits a pull request: lists are shortened until it does, and say by how much. */
export function pullRequestBody(facts: Facts): string {
  for (let limit = MOST_LISTED.github; ; limit = Math.floor(limit * 0.75)) {
    const body = new Writer(GITHUB, limit).blocks(facts).join('\n\n');
    if (body.length <= LONGEST_BODY || limit === 0) return truncate(body, LONGEST_BODY);
  }
}

export function terminalText(facts: Facts): string {
  return new Writer(TERMINAL, MOST_LISTED.terminal).blocks(facts).join('\n').replaceAll('\n\n', '\n');
}
