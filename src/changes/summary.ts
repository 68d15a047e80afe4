import { sum } from '../base/collections.ts';
import type { Page } from '../corpus/page.ts';
import { kindOf, PASSAGE_KINDS, type Passage, type PassageKind, passagesOf } from './passages.ts';
import { diffSections } from './sections.ts';
import { type Silencer, silencerFor } from './silence.ts';
import type { Edit } from './words.ts';

export interface PageLink {
  title: string;
  url: string;
}

export interface Revision extends PageLink {
  before: Page;
  after: Page;
}

/** One edit that many pages share. */
export interface Repeat {
  edit: Edit;
  kind: PassageKind;
  pages: PageLink[];
  silencer?: Silencer;
}

export interface PageSummary extends PageLink {
  /** The weightiest first, without those that a repeat accounts for. */
  passages: Passage[];
}

export interface Summary {
  repeats: Repeat[];
  /** The pages with something of their own to show, the weightiest first. */
  pages: PageSummary[];
  /** The rest, by what is left to say of them. */
  repeatsOnly: PageLink[];
  numberingOnly: PageLink[];
  markupOnly: PageLink[];
}

const PAGES_OF_A_REPEAT = 3;
const MOST_REPEATS = 12;
/** A rule is tried on the text of this many pages. */
const PAGES_TRIED = 200;

const rankOf = ({ kind }: { kind: PassageKind }): number => PASSAGE_KINDS.indexOf(kind);
const sizeOf = ({ edits }: Passage): number => sum(edits, ({ removed, added }) => removed.length + added.length);

function passagesOfPage({ before, after }: Revision): Passage[] {
  const sections = diffSections(before.markdown, after.markdown);
  // A title is mostly the first heading again, whose change is shown anyway.
  if (before.title !== after.title && before.markdown.split('\n', 1)[0] === after.markdown.split('\n', 1)[0])
    sections.unshift({ heading: 'Page title', kind: 'changed', before: before.title, after: after.title });
  return sections.flatMap(passagesOf);
}

interface Occurrence {
  page: Revision;
  edit: Edit;
  isLink: boolean;
}

function repeatOf(occurrences: Occurrence[]): Repeat {
  const { edit, isLink } = occurrences[0] as Occurrence;
  const pages = [...new Set(occurrences.map(({ page }) => page))];
  if (isLink) return { edit, pages, kind: 'link' };
  const tried = new Set(pages.slice(0, PAGES_TRIED));
  const edits = occurrences.filter(({ page }) => tried.has(page)).map((occurrence) => occurrence.edit);
  const texts = [...tried].map(({ after }) => after.markdown);
  return { edit, pages, kind: kindOf(edit), silencer: silencerFor(edits, texts) };
}

/** Sorts the edits to some pages so that a person can judge them quickly. */
export function summarize(revisions: Revision[]): Summary {
  const all = revisions.map((page) => ({ page, passages: passagesOfPage(page) }));
  const occurrences = all.flatMap(({ page, passages }) =>
    passages.flatMap(({ kind, edits }) =>
      kind === 'numbering' ? [] : edits.map((edit) => ({ page, edit, isLink: kind === 'link' })),
    ),
  );
  const common = [
    ...Map.groupBy(occurrences, ({ edit, isLink }) => `${isLink}\0${edit.removed}\0${edit.added}`).values(),
  ]
    .map((group) => ({ group, reach: new Set(group.map(({ page }) => page)).size }))
    .filter(({ reach }) => reach >= PAGES_OF_A_REPEAT)
    .sort((a, b) => b.reach - a.reach)
    .slice(0, MOST_REPEATS)
    .map(({ group }) => group);
  const folded = new Set(common.flat().map(({ edit }) => edit));

  const summary: Summary = {
    repeats: common.map(repeatOf).sort((a, b) => rankOf(a) - rankOf(b)),
    pages: [],
    repeatsOnly: [],
    numberingOnly: [],
    markupOnly: [],
  };
  for (const { page, passages } of all) {
    const unfolded = passages.filter(({ edits }) => edits.some((edit) => !folded.has(edit)));
    const own = unfolded.filter(({ kind }) => kind !== 'numbering');
    own.sort((a, b) => rankOf(a) - rankOf(b));
    if (own.length > 0) summary.pages.push({ title: page.title, url: page.url, passages: own });
    else if (unfolded.length > 0) summary.numberingOnly.push(page);
    else (passages.length > 0 ? summary.repeatsOnly : summary.markupOnly).push(page);
  }
  const topRank = ({ passages }: PageSummary): number => rankOf(passages[0] as Passage);
  const sizes = new Map(summary.pages.map((page) => [page, sum(page.passages, sizeOf)]));
  summary.pages.sort((a, b) => topRank(a) - topRank(b) || (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0));
  return summary;
}
