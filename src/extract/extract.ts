import { decodeBuffer } from 'encoding-sniffer';
import { MIMEType } from 'whatwg-mimetype';
import { FreshcorpusError } from '../base/errors.ts';
import type { ContentRules } from '../config/types.ts';
import type { Extraction, Resource } from './extraction.ts';
import { type Format, formatOf } from './formats.ts';
import { extractHtml } from './html/page.ts';
import { extractPlainText } from './plain-text.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells binary data from text
const BINARY = /[\0-\x08\x0e-\x1a]/g;
const SAMPLE = 2048;

/** Turns a response into canonical Markdown. The result depends on the arguments alone. */
export async function extract(
  resource: Resource,
  rules: ContentRules,
  options: { explain?: boolean } = {},
): Promise<Extraction> {
  const { url, contentType } = resource;
  const format = formatOf(contentType, url);
  const ignore = rules.ignore.map((pattern) => new RegExp(pattern, 'g'));
  switch (format) {
    case 'html':
      return extractHtml(decode(resource, format), url, rules, ignore, options.explain ?? false);
    case 'markdown':
      return (await import('./markdown-source.ts')).extractMarkdown(decode(resource, format), url, ignore);
    case 'text':
      return extractPlainText(decode(resource, format), url, ignore);
    case 'pdf':
      return (await import('./pdf.ts')).extractPdf(resource, ignore);
    default:
      throw new FreshcorpusError('site', `it is ${contentType || 'of no known type'}, not HTML, Markdown, text or PDF`);
  }
}

function decode({ body, contentType }: Resource, format: Format): string {
  const text = decodeBuffer(Buffer.from(body.buffer, body.byteOffset, body.length), {
    transportLayerEncodingLabel: MIMEType.parse(contentType)?.parameters.get('charset'),
    defaultEncoding: 'utf-8',
    // Outside HTML a `<meta charset>` is an example, so only the byte order mark is read.
    maxBytes: format === 'html' ? 4096 : 3,
  });
  const sample = text.slice(0, SAMPLE);
  if ((sample.match(BINARY)?.length ?? 0) > 2 + sample.length / 50)
    throw new FreshcorpusError('site', 'it is binary data served as text; leave it out with `exclude`');
  return text.replace(/\r\n?/g, '\n');
}
