import { isUtf8 } from 'node:buffer';
import { parseDocument, stringify } from 'yaml';
import { FreshcorpusError } from '../base/errors.ts';
import { digest } from '../base/hash.ts';
import { isoTime } from '../base/time.ts';

/** The version of the file format, which leads every `content_hash`. */
const FORMAT = 1;

/** A file of the corpus. One that a person wrote may have no front matter at all. */
export interface Page {
  url?: string;
  title: string;
  lang?: string;
  /** Of what was extracted, not of the file, so a correction leaves it standing. Absent: the file is a person's. */
  contentHash?: string;
  contentChangedTime?: string;
  sourceModifiedTime?: string;
  markdown: string;
}

export function contentHashOf({ title, lang, markdown }: Page): string {
  return `v${FORMAT}-${digest(JSON.stringify([title, lang ?? '', markdown]))}`;
}

export function formatPage(page: Page): string {
  const toSeconds = (time: string | undefined): string | undefined => time?.replace(/\.\d+Z$/, 'Z');
  const fields = {
    url: page.url,
    title: page.title,
    lang: page.lang,
    content_hash: page.contentHash,
    content_changed_time: toSeconds(page.contentChangedTime),
    source_modified_time: toSeconds(page.sourceModifiedTime),
  };
  return `---\n${stringify(fields, { lineWidth: 0, blockQuote: false })}---\n\n${page.markdown.trimEnd()}\n`;
}

/** It opens with a key, after any comments. Without one, `---` is a rule and what follows is text. */
const FRONT_MATTER = /^---[ \t]*\n((?:(?:#.*)?\n)*[\w"'-]+ *:[\s\S]*?)\n---[ \t]*(?:\n|$)/;

/** The page in a file, or nothing if that is not UTF-8. Of faulty front matter, the fields that can be read count. */
export function parsePage(path: string, content: Uint8Array): Page | undefined {
  if (!isUtf8(content)) return undefined;
  const text = new TextDecoder().decode(content).replace(/\r\n?/g, '\n');
  const match = FRONT_MATTER.exec(text);
  const fields = parseDocument(match?.[1] ?? '', { schema: 'failsafe' });
  const field = (name: string): string | undefined => {
    const value = fields.get(name);
    return typeof value === 'string' && value ? value : undefined;
  };
  const markdown = text
    .slice(match?.[0].length ?? 0)
    .replace(/^\n+/, '')
    .trimEnd();
  const contentHash = field('content_hash');
  if (Number(/^v(\d+)-/.exec(contentHash ?? '')?.[1]) > FORMAT) {
    throw new FreshcorpusError('config', `${path} was written by a newer freshcorpus. Upgrade this one.`);
  }
  return {
    url: URL.canParse(field('url') ?? '') ? field('url') : undefined,
    title: field('title') ?? /^# +(.+)$/m.exec(markdown)?.[1] ?? '',
    lang: field('lang'),
    contentHash,
    contentChangedTime: isoTime(field('content_changed_time')),
    sourceModifiedTime: isoTime(field('source_modified_time')),
    markdown,
  };
}
