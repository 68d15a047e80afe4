import { closest, distance } from 'fastest-levenshtein';
import * as z from 'zod/mini';
import { DAY, SECOND } from '../base/time.ts';
import type { Config, Source } from './types.ts';
import { choice, decimal, duration, flag, glob, integer, list, matching, pattern, text, webUrl } from './values.ts';

/** A name is a folder on every system, and part of a git ref. */
export const SOURCE_NAME =
  /^(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))(?!.*\.lock$)[a-z0-9]+([._-]{1,2}(?<!\.\.)[a-z0-9]+)*$/i;

function settings<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const unknown = (key: string): string => {
    const guess = closest(key.toLowerCase(), known);
    const isNear = distance(key.toLowerCase(), guess) <= Math.max(2, guess.length / 3);
    return `has no setting "${key}". ${isNear ? `Did you mean "${guess}"?` : `It takes ${known.join(', ')}.`}`;
  };
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map(unknown).join(' It ')
        : `must hold indented settings, such as "${known[0]}: …"`,
  });
}

function table<T>(key: z.ZodMiniType<string>, value: z.ZodMiniType<T>): z.ZodMiniType<Record<string, T>> {
  const error = (issue: z.core.$ZodRawIssue): string =>
    issue.code === 'invalid_key' ? `is a key that ${issue.issues[0]?.message}` : 'must hold "name: value" entries';
  return z.prefault(z.record(key as z.ZodMiniString, value, { error }), {});
}

const pageRule = settings({
  max_age: z.optional(duration),
  must_contain: list(text),
  min_length: z.optional(integer(0)),
});

const probe = settings({
  question: text,
  top: z._default(integer(1, 100), 5),
  must_contain: list(text),
  must_not_contain: list(text),
}).check(
  z.refine((value) => value.must_contain.length + value.must_not_contain.length > 0, {
    error: 'needs must_contain or must_not_contain',
  }),
);

const source = settings({
  url: list(webUrl).check(
    z.refine((urls) => urls.length > 0, 'is required: the address where the crawl starts'),
    z.refine(
      (urls) => new Set(urls.map((url) => URL.parse(url)?.origin)).size <= 1,
      'must be on one origin: give each site a source of its own',
    ),
  ),
  follow: z._default(flag, true),
  include: list(glob),
  exclude: list(glob),
  sitemaps: list(webUrl),
  respect_noindex: z._default(flag, true),
  concurrency: z._default(integer(1, 64), 4),
  timeout: z._default(duration, 30 * SECOND),
  max_pages: z._default(integer(1), 200_000),
  max_age: z._default(duration, DAY),
  must_contain: list(text),
  min_length: z._default(integer(0), 0),
  pages: table(glob, pageRule),
  on_breach: z._default(choice('fail', 'warn'), 'fail'),
  review: z._default(flag, false),
  review_within: z._default(duration, 3 * DAY),
  labels: list(text),
  reviewers: list(text),
  metadata: table(matching(/^[A-Za-z][\w-]*$/, 'a word of letters, digits, _ and -'), text),
  render: z._default(choice('auto', 'always', 'never'), 'auto'),
  content: z.prefault(settings({ select: z.optional(text), remove: list(text), ignore: list(pattern) }), {}),
  headers: table(matching(/^[\w-]+$/, 'a header name'), text),
  proxy: z.optional(text),
  probes: list(probe),
});

const file = settings({
  sources: table(matching(SOURCE_NAME, 'a folder name of letters and digits, joined by - _ or .'), source).check(
    z.refine((sources) => Object.keys(sources).length > 0, 'needs a source, as in "sources: {docs: {url: https://…}}"'),
    z.refine(
      (sources) => new Set(Object.keys(sources).map((name) => name.toLowerCase())).size === Object.keys(sources).length,
      'has two names that differ only by case: rename one',
    ),
  ),
  branch: z.optional(matching(/^(?!.*\.\.)\w[\w.-]*(\/\w[\w.-]*)*(?<!\.|\.lock)$/, 'a branch name')),
  embedding: z.prefault(
    settings({
      provider: z._default(choice('local', 'openai', 'none'), 'local'),
      model: z.optional(text),
      base_url: z.optional(webUrl),
      dimensions: z.optional(integer(1, 65_535)),
      batch_size: z.optional(integer(1, 2048)),
      concurrency: z.optional(integer(1, 64)),
      price: z.optional(decimal),
      max_tokens_per_run: z._default(integer(1), 500_000_000),
    }),
    {},
  ),
  store: z.prefault(
    settings({
      provider: z._default(choice('local', 'weaviate', 'pinecone'), 'local'),
      url: z.optional(webUrl),
      grpc_url: z.optional(text),
      collection: z._default(matching(/^[A-Za-z]\w{0,254}$/, 'a letter followed by letters, digits and _'), 'Corpus'),
      repository: z.optional(text),
    }).check(
      z.refine((store) => store.provider === 'local' || store.url !== undefined, 'needs the "url" of the server'),
      z.refine(
        (store) => store.provider !== 'local' || !store.url,
        'has a url, so it needs "provider: weaviate" or pinecone',
      ),
    ),
    {},
  ),
  chat: z.prefault(settings({ model: z.optional(text), base_url: z.optional(webUrl) }), {}),
});

type Camel<Key> = Key extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<Camel<Tail>>}` : Key;
type CamelKeys<T> = { [Key in keyof T as Camel<Key>]: T[Key] };

function camelKeys<T extends object>(value: T): CamelKeys<T> {
  const camel = (key: string): string => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [camel(key), item])) as CamelKeys<T>;
}

function toSource(name: string, { url, pages, probes, ...rest }: z.output<typeof source>): Source {
  return {
    ...camelKeys(rest),
    name,
    urls: url as Source['urls'],
    pages: Object.entries(pages).map(([glob, rule]) => ({ glob, ...camelKeys(rule) })),
    probes: probes.map(camelKeys),
  };
}

export const configSchema: z.ZodMiniType<Config> = z.pipe(
  file,
  z.transform((value) => ({
    sources: Object.entries(value.sources).map(([name, entry]) => toSource(name, entry)),
    branch: value.branch,
    embedding: camelKeys(value.embedding),
    store: camelKeys(value.store),
    chat: camelKeys(value.chat),
  })),
);
