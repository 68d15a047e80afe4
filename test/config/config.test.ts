import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.ts';
import { scopeOf } from '../../src/config/scope.ts';
import { accessOf } from '../../src/config/secrets.ts';

const withSource = (...lines: string[]) =>
  ['sources:', '  docs:', '    url: https://example.com/docs/', ...lines.map((line) => `    ${line}`)].join('\n');
const sourceOf = (...lines: string[]) => parseConfig(withSource(...lines), {}).sources[0]!;

describe('freshcorpus.yml', () => {
  test('needs only a URL', () => {
    expect(parseConfig(withSource(), { OPENAI_API_KEY: 'lying-around' })).toMatchObject({
      sources: [{ name: 'docs', follow: true, concurrency: 4, maxAge: 86_400_000, review: false, render: 'auto' }],
      embedding: { provider: 'local' },
      store: { provider: 'local', collection: 'Corpus' },
    });
  });

  test('keeps values as they were typed', () => {
    expect(sourceOf('metadata: {version: 1.10, country: NO, zip: 01234}').metadata).toEqual({
      version: '1.10',
      country: 'NO',
      zip: '01234',
    });
  });

  test('takes blank settings, single items for lists, merges and Windows line ends', () => {
    const text = `${withSource('include:', 'exclude: /docs/old/**', 'max_age: 1.5h', 'review: Yes').replace('docs:', 'docs: &base')}\n  more: {<<: *base}\nstore:\n`;
    const [docs, more] = parseConfig(text.replaceAll('\n', '\r\n'), {}).sources;
    expect(docs).toMatchObject({ include: [], exclude: ['/docs/old/**'], maxAge: 5_400_000, review: true });
    expect(more).toEqual({ ...docs, name: 'more' });
  });

  test('reads the same when pasted with no-break spaces', () => {
    const text = withSource('must_contain: Pro plan');
    expect(parseConfig(text.replaceAll(' ', '\u00a0'), {})).toEqual(parseConfig(text, {}));
  });

  test('reads the address of a service from the environment', () => {
    const text = `${withSource()}\nstore:\n  provider: weaviate\n  url: \${WEAVIATE}`;
    expect(parseConfig(text, { WEAVIATE: 'https://w.example.com' }).store.url).toBe('https://w.example.com/');
    expect(() => parseConfig(text, {})).toThrow('store.url uses ${WEAVIATE}, which is not set');
  });

  test.each([
    ['', 'needs a source'],
    ['sources:\n  docs:\n', 'sources.docs must hold indented settings'],
    ['sources:\n  docs: https://example.com/', 'line 2: sources.docs must hold indented settings, such as "url: …"'],
    ['sources:\n  docs: {follow: true}', 'sources.docs.url is required'],
    ['sources:\n\tdocs: {}', 'line 2: not valid YAML'],
    ['source:\n  docs: {url: "https://example.com"}', 'Did you mean "sources"?'],
    ['sources:\n  my docs: {url: "https://example.com"}', 'sources.my docs is a key that must be a folder name'],
    ['sources:\n  con: {url: "https://example.com"}', 'must be a folder name'],
    ['sources:\n  docs: {url: example.com}', 'must be a full http:// or https:// address'],
    ['sources:\n  docs: {url: "https://me:secret@example.com"}', 'no spaces or password'],
    ['sources:\n  docs: {url: ["https://a.example", "https://b.example"]}', 'must be on one origin'],
    [withSource('maxage: 1h'), 'line 4: sources.docs has no setting "maxage". Did you mean "max_age"?'],
    [withSource('max_age: 24'), 'line 4: sources.docs.max_age must be a duration such as'],
    [withSource('max_age: 1M'), 'must be a duration'],
    [withSource('max_pages: 1.000'), 'must be a whole number'],
    [withSource('url: https://example.com/again'), 'line 4: not valid YAML'],
    [withSource('exclude: [docs/old]'), 'starts with / or *'],
    [withSource('exclude: [*.pdf]'), 'in quotes'],
    [withSource('must_contain: “Pricing”'), 'straight quotes'],
    [withSource("content: {ignore: ['(']}"), 'must be a regular expression'],
    [`${withSource()}\nstore: {url: "https://w.example.com"}`, 'needs "provider: weaviate"'],
    [`${withSource()}\nstore: {provider: weaviate}`, 'needs the "url"'],
  ])('refuses %j', (text, message) => {
    expect(() => parseConfig(text, {})).toThrow(message);
  });
});

describe('scope', () => {
  const included = (source: object, ...paths: string[]) => {
    const scope = scopeOf(parseConfig(JSON.stringify({ sources: { docs: source } }), {}).sources[0]!);
    return paths.filter((path) => scope.includes(new URL(path, 'https://example.com').href));
  };

  test.each(['/docs/', '/docs/index.html', '/docs'])('of %s is that folder', (start) => {
    const paths = ['/docs/', '/docs/a/b', '/docs-old/a', '/', '//other.example/docs/a', 'http://example.com/docs/a'];
    expect(included({ url: `https://example.com${start}` }, ...paths)).toEqual(['/docs/', '/docs/a/b']);
  });

  test('is narrowed by globs, which never shut out the start', () => {
    const source = { url: 'https://example.com/', include: ['/api/', '/größe/*'], exclude: ['/api/old/**', '*.pdf'] };
    const paths = ['/', '/api/a/b', '/api/old/a', '/api/a.pdf', '/blog', '/größe/m'];
    expect(included(source, ...paths)).toEqual(['/', '/api/a/b', '/größe/m']);
  });

  test.each([
    ['/**/*.html', ['/a.html', '/b/c.html']],
    ['**/b/**', ['/b/c.html', '/b?print=1']],
    ['/*.html', ['/a.html']],
    ['*print=1', ['/b?print=1']],
  ])('reads the glob %s as people mean it', (glob, expected) => {
    expect(included({ url: 'https://example.com/', include: glob }, '/a.html', '/b/c.html', '/b?print=1')).toEqual(
      expected,
    );
  });

  test('is just the named pages without follow', () => {
    expect(
      included({ url: 'https://example.com/pricing', follow: false }, '/pricing', '/pricing/', '/pricing/faq'),
    ).toEqual(['/pricing', '/pricing/']);
  });

  test('gives a page the tightest contract that matches it', () => {
    const { termsOf } = scopeOf(
      sourceOf('pages: {"/docs/**": {max_age: 2d}, /docs/price: {max_age: 1h, must_contain: Pro}}'),
    );
    expect(termsOf('https://example.com/docs/a').maxAge).toBe(2 * 86_400_000);
    expect(termsOf('https://example.com/docs/price')).toEqual({
      maxAge: 3_600_000,
      mustContain: ['Pro'],
      minLength: 0,
    });
  });
});

test('a secret is blanked however a page spells it', () => {
  const { headers, redact } = accessOf(sourceOf('headers: {Authorization: "Bearer ${TOKEN}"}'), {
    TOKEN: 'a_secret/token\n',
  });
  expect(headers).toEqual({ Authorization: 'Bearer a_secret/token' });
  expect(redact('a_secret/token a\\_secret/token a_secret%2Ftoken')).toBe('REDACTED REDACTED REDACTED');
});
