import { getDocumentProxy } from 'unpdf';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import { type Extraction, type Resource, textExtraction } from './extraction.ts';
import { joinBlocks } from './markdown/syntax.ts';
import { paragraph } from './plain-text.ts';
import { nameOf } from './targets.ts';
import { oneLine, without } from './text.ts';

interface Line {
  text: string;
  /** The baseline's height above the foot of the page, and the type size, both in points. */
  y: number;
  size: number;
}

const HEADING_SIZE = 1.2;
const PARAGRAPH_GAP = 1.6;

export async function extractPdf({ body, url }: Resource, ignore: RegExp[]): Promise<Extraction> {
  const { pages, title } = await readPdf(body).catch((cause: unknown) => {
    throw new FreshcorpusError(
      'site',
      `its PDF cannot be read (${oneLine(messageOf(cause))}); leave it out with \`exclude\``,
      { cause },
    );
  });
  const bodySize = commonestSize(pages.flat());
  const paragraphs = withoutRunningLines(pages)
    .flatMap(paragraphsOf)
    .map(({ text, size }) => ({
      text: oneLine(without(text, ignore)),
      isHeading: size >= bodySize * HEADING_SIZE && text.length < 200,
    }))
    .filter(({ text }) => text);
  const blocks = paragraphs.map(
    ({ text, isHeading }, index) => (isHeading ? `${index ? '##' : '#'} ` : '') + paragraph(text),
  );
  const opening = paragraphs[0]?.isHeading ? paragraphs[0].text : '';
  return textExtraction(opening || oneLine(without(title, ignore)) || nameOf(url), joinBlocks(blocks), []);
}

async function readPdf(body: Uint8Array): Promise<{ pages: Line[][]; title: string }> {
  // PDF.js takes the buffer over, so it gets a copy.
  const pdf = await getDocumentProxy(new Uint8Array(body), { verbosity: 0 });
  try {
    const pages: Line[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const lines: Line[] = [];
      for (const item of (await (await pdf.getPage(number)).getTextContent()).items) {
        if (!('str' in item)) continue;
        const [y, line] = [item.transform[5], lines.at(-1)];
        if (line && Math.abs(line.y - y) < line.size / 2) line.text += item.str;
        else if (item.str.trim()) lines.push({ text: item.str, y, size: Math.round(item.height) });
      }
      pages.push(lines);
    }
    const { Title } = (await pdf.getMetadata()).info as { Title?: unknown };
    return { pages, title: typeof Title === 'string' ? Title : '' };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

function commonestSize(lines: Line[]): number {
  const lengths = new Map<number, number>();
  for (const { size, text } of lines) lengths.set(size, (lengths.get(size) ?? 0) + text.length);
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** Page numbers, and the headers and footers that most pages repeat, would shift with every insertion. */
function withoutRunningLines(pages: Line[][]): Line[][] {
  const keyOf = ({ text, y }: Line, page: number): string =>
    `${Math.round(y)} ${text.replace(new RegExp(`\\b${page + 1}\\b`), '#')}`;
  const isOutermost = (index: number, lines: Line[]): boolean =>
    lines.length > 1 && (index === 0 || index === lines.length - 1);
  const counts = new Map<string, number>();
  for (const [page, lines] of pages.entries())
    for (const line of lines.filter((_, index) => isOutermost(index, lines)))
      counts.set(keyOf(line, page), (counts.get(keyOf(line, page)) ?? 0) + 1);
  const repeats = (line: Line, page: number): boolean =>
    (counts.get(keyOf(line, page)) ?? 0) > Math.max(2, pages.length / 2);
  return pages.map((lines, page) => lines.filter((line, index) => !isOutermost(index, lines) || !repeats(line, page)));
}

function paragraphsOf(lines: Line[]): Line[] {
  const paragraphs: Line[] = [];
  for (const line of lines) {
    const last = paragraphs.at(-1);
    const gap = (last?.y ?? 0) - line.y;
    if (last?.size === line.size && gap > 0 && gap <= line.size * PARAGRAPH_GAP && !line.text.startsWith('•')) {
      // A hyphen at the end of a line may be the word's own, so it stays.
      last.text += (last.text.endsWith('-') ? '' : ' ') + line.text;
      last.y = line.y;
    } else paragraphs.push({ ...line });
  }
  return paragraphs;
}
