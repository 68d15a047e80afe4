import { html } from '../../test/support/site.ts';

const WORDS = `account address agent answer archive balance batch billing branch bucket cache call change channel check
client cluster column command contract copy credit customer default delay domain entry error event export field file
filter folder gateway group header history host image import index invoice job key label limit link list log member
message method model network node note number object order owner page payment plan policy port project queue quota
record region release reply report request role route rule schedule schema secret server session setting storage
stream table task team ticket token topic user value version volume window worker zone the the the a a of of to to
and and in for with when each every its is are can must may will keeps sends reads writes holds needs takes gives`.split(
  /\s+/,
);
const SECTIONS = 17;
/** One page in this many is a pricing page. */
const PRICING_EVERY = 50;

/** A generated site whose paragraphs can be rewritten. One seed gives the same pages and the same edits. */
export class Manual {
  /** HTML by path, kept current. */
  readonly routes: Record<string, string> = {};
  private readonly pages: { path: string; title: string; sections: { heading: string; paragraphs: string[] }[] }[];
  private state: number;

  constructor(size: number, seed: number) {
    this.state = seed;
    this.pages = Array.from({ length: size }, (_, index) => ({
      path: index === 0 ? '/' : `/${index % PRICING_EVERY === 1 ? 'pricing' : 'guides'}/${index}`,
      title: this.words(4),
      sections: Array.from({ length: SECTIONS }, () => ({
        heading: this.words(3),
        paragraphs: Array.from({ length: this.between(2, 10) }, () => this.paragraph()),
      })),
    }));
    for (let index = 0; index < size; index++) this.render(index);
  }

  /** From 0 up to, but not including, 1. */
  random(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  /** Replaces a paragraph with new text of any length, which opens with `mark`. Gives the page's path. */
  edit(mark: string): string {
    const index = this.between(0, this.pages.length - 1);
    const { path, sections } = this.pages[index]!;
    const { paragraphs } = sections[this.between(0, SECTIONS - 1)]!;
    paragraphs[this.between(0, paragraphs.length - 1)] = `${mark} ${this.paragraph()}`;
    this.render(index);
    return path;
  }

  private between(least: number, most: number): number {
    return least + Math.floor(this.random() * (most - least + 1));
  }

  private words(count: number): string {
    const text = Array.from({ length: count }, () => WORDS[this.between(0, WORDS.length - 1)]).join(' ');
    return text.replace(/^./, (first) => first.toUpperCase());
  }

  private paragraph(): string {
    return Array.from({ length: this.between(1, 5) }, () => `${this.words(this.between(8, 22))}.`).join(' ');
  }

  /** The pages form a tree, each linking to ten below it. */
  private render(index: number): void {
    const { path, title, sections } = this.pages[index]!;
    const links = this.pages
      .slice(10 * index + 1, 10 * index + 11)
      .map((page) => `<a href="${page.path}">${page.title}</a>`);
    const body = sections.map(
      ({ heading, paragraphs }) => `<h2>${heading}</h2>${paragraphs.map((text) => `<p>${text}</p>`).join('')}`,
    );
    this.routes[path] = html(title, body.join('\n')).replace('</nav>', `${links.join('')}</nav>`);
  }
}
