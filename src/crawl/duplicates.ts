import { compare } from '../base/text.ts';
import type { PageState } from '../corpus/state.ts';

/** What `/guide`, `/guide/`, `/guide/index.php`, `/guide?ref=nav` and `/guide.html` have in common. */
function familyOf(url: string): string {
  return url.replace(/[?#].*/, '').replace(/(\/(index|default))?\.(x?html?|php|aspx?|jsp)$|\/$/i, '');
}

/** The page of which an address such as `/guide.md` or `/index.html.md` is the Markdown twin. */
function originalOf(url: string): string | undefined {
  return url.endsWith('.md') ? familyOf(url.slice(0, -3).replace(/\/index$/, '')) : undefined;
}

/**
 * New pages that repeat another under a variant of its address, each with that other's URL. The one that was there
 * before is kept, else the shortest. Equal pages at unrelated addresses stay apart, and a canonical link is not
 * believed: too many sites name their home page in it.
 */
export function findDuplicates(pages: Map<string, PageState>, isNew: (path: string) => boolean): Map<string, string> {
  const duplicates = new Map<string, string>();
  const entries = [...pages].map(([path, { url, textHash }]) => ({ path, url, textHash, isNew: isNew(path) }));
  if (!entries.some((entry) => entry.isNew)) return duplicates;
  const families = Map.groupBy(entries, ({ url }) => familyOf(url));
  for (const family of families.values()) {
    family.sort((a, b) => Number(a.isNew) - Number(b.isNew) || a.url.length - b.url.length || compare(a.url, b.url));
    for (const [kept, ...copies] of Map.groupBy(family, (entry) => entry.textHash).values()) {
      for (const copy of copies) if (kept && copy.isNew) duplicates.set(copy.path, kept.url);
    }
  }
  for (const { path, url } of entries.filter((entry) => entry.isNew)) {
    const original = families.get(originalOf(url) ?? '')?.[0];
    if (original) duplicates.set(path, original.url);
  }
  return duplicates;
}
