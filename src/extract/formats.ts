/** Raise this with any change that makes an unchanged page give other Markdown. */
export const EXTRACTOR_VERSION: number = 2;

export type Format = 'html' | 'markdown' | 'text' | 'pdf';

const BY_TYPE = new Map<string, Format>([
  ['text/html', 'html'],
  ['application/xhtml+xml', 'html'],
  ['text/markdown', 'markdown'],
  ['text/x-markdown', 'markdown'],
  ['application/pdf', 'pdf'],
  ['application/x-pdf', 'pdf'],
]);

const BY_NAME: [RegExp, Format][] = [
  [/\.(md|markdown)$|\/llms(-full)?\.txt$/i, 'markdown'],
  [/\.(txt|text)$/i, 'text'],
  [/\.pdf$/i, 'pdf'],
  [/\.[xs]?html?$/i, 'html'],
];

/** How to read a response, or nothing if it is not a document. The name counts only where the type says little. */
export function formatOf(contentType: string, url: string): Format | undefined {
  const type = contentType.replace(/;.*/s, '').trim().toLowerCase();
  const path = URL.parse(url)?.pathname ?? '';
  const named = BY_NAME.find(([name]) => name.test(path))?.[1];
  if (type === 'text/plain') return named === 'markdown' ? named : 'text';
  if (type === 'application/octet-stream' || type === 'binary/octet-stream') return named;
  if (type === '') return named ?? (/\.[a-z]\w*$/i.test(path) ? undefined : 'html');
  return BY_TYPE.get(type);
}
