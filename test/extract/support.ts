import type { ContentRules } from '../../src/config/types.ts';
import { extract } from '../../src/extract/extract.ts';

export const PAGE_URL = 'https://kiln.example/docs/page';

export function extractFrom(
  body: string | Uint8Array,
  {
    url = PAGE_URL,
    contentType = 'text/html',
    ...rules
  }: Partial<ContentRules> & { url?: string; contentType?: string } = {},
) {
  return extract(
    { url, contentType, body: Buffer.from(body) },
    { remove: [], ignore: [], ...rules },
    { explain: true },
  );
}

/** The Markdown of a fragment that is a page's whole content. */
export async function markdownOf(fragment: string) {
  return (await extractFrom(`<main>${fragment}</main>`)).markdown.trimEnd();
}
