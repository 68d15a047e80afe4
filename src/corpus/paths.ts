import { digest } from '../base/hash.ts';
import { normalizeUrl } from '../base/url.ts';
import { decoded } from '../config/scope.ts';

export const CORPUS = 'corpus';

export const sourceFolder = (source: string): string => `${CORPUS}/${source}`;
export const isPagePath = (path: string): boolean => /\.(md|markdown)$/i.test(path);

const NAME_BYTES = 80;
/** With a name and its hash, this leaves room for a checkout within the 260 characters that Windows allows. */
const FOLDER_LENGTH = 90;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const PLAIN = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*(?<!\.)$/u;

/** Whether a segment can be a name as it is: legal everywhere, and equal to no other where case and form are folded. */
function isPlain(segment: string): boolean {
  const name = decoded(segment);
  return (
    PLAIN.test(name) &&
    !WINDOWS_DEVICE.test(name) &&
    Buffer.byteLength(name) <= NAME_BYTES &&
    name.normalize('NFKC').toUpperCase().toLowerCase() === name &&
    encodeURIComponent(name) === segment
  );
}

/** A readable form of `text`, made distinct by a hash. No plain name holds a `~`. */
function hashedName(text: string, identity: string): string {
  const words = decoded(text)
    .normalize('NFKC')
    .replace(/[^\p{L}\p{M}\p{N}_.]+/gu, '-')
    .replace(/^[.-]+|[.-]+$/g, '');
  const room = new Uint8Array(NAME_BYTES);
  const slug = words.slice(0, new TextEncoder().encodeInto(words, room).read);
  return `${!slug || WINDOWS_DEVICE.test(slug) ? '_' : ''}${slug}~${digest(identity).slice(0, 10)}`;
}

/** The file of a page. It depends on the normalized URL alone, and on one origin no two URLs share one. */
export function pagePath(source: string, address: string): string {
  const url = new URL(normalizeUrl(address));
  const segments = url.pathname.split('/').slice(1);
  const last = segments.pop() ?? '';
  // A folder named `a.md` would collide with the file of `/a`.
  const folders = segments.map((name) =>
    isPlain(name) && !name.endsWith('.md') ? decoded(name) : hashedName(name, name),
  );
  const depth = folders.length;
  while (folders.join('/').length > FOLDER_LENGTH) folders.pop();

  const suffix = url.search + url.hash;
  const keepsName = !suffix && folders.length === depth && (last === '' || (last !== 'index' && isPlain(last)));
  const name = keepsName ? decoded(last) || 'index' : hashedName((last || 'index') + suffix, url.pathname + suffix);
  return [sourceFolder(source), ...folders, `${name}.md`].join('/');
}
