import * as z from 'zod';
import type { Corpus } from '../index.ts';
import type { PageText } from '../query/results.ts';
import { pageOfList, pageOfText } from './bounds.ts';

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  /** It may send requests to a source's site. */
  fetches?: boolean;
  writes?: boolean;
  run(corpus: Corpus, input: z.infer<z.ZodObject<Shape>>): Promise<object>;
}

const tool = <Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool => definition;

const url = z.string().describe("The page's URL, or its `path`");
const source = z.string().optional().describe('Only this source; `status` names them');
const offset = z.int().min(0).optional().describe('The `next_offset` of the previous call, to read on');
const moment = (what: string): z.ZodString =>
  z.string().describe(`${what}: a date (2026-03-01, 2026-03-01T12:00Z), an age (7d, 12h) or a commit`);

/** Someone asked for this very page, and a browser may have to start for it. */
const FETCH_SECONDS = 20;

function partOf({ text, ...page }: PageText, from: number | undefined): object {
  return { ...page, ...pageOfText(text, from) };
}

export const TOOLS: Tool[] = [
  tool({
    name: 'search',
    description:
      'Find passages by meaning and by keyword. Each comes with its URL, section and dates. `stale: true` means that ' +
      'its page was not checked as recently as it should be: search again with `live`, or use `fetch_page`.',
    input: {
      query: z.string().describe('A question, or keywords'),
      limit: z.int().min(1).max(20).optional().describe('How many passages; 5 by default'),
      source,
      lang: z.string().optional().describe('Only pages in this language, such as `en`'),
      meta: z.record(z.string(), z.string()).optional().describe('Only sources with this `metadata`'),
      as_of: moment('Search the corpus as it was then').optional(),
      live: z.boolean().optional().describe('First check stale hits against their sites, for up to 5 seconds'),
    },
    fetches: true,
    run: (corpus, { query, as_of: asOf, ...options }) => corpus.search(query, { ...options, asOf }),
  }),
  tool({
    name: 'read_page',
    description: 'Read a stored page as Markdown. A long one comes in parts.',
    input: { url, as_of: moment('Read it as it was then').optional(), offset },
    run: async (corpus, input) => partOf(await corpus.read(input.url, { asOf: input.as_of }), input.offset),
  }),
  tool({
    name: 'fetch_page',
    description:
      'Fetch a page from its site now, as Markdown, without storing it. Only URLs within a configured source work. ' +
      '`live.outcome` is `unchanged`, `changed` or `unreviewed` (changed, and not yet approved by a reviewer) for ' +
      'what the site says now. With `gone`, `held` or `failed` you get the stored text instead.',
    input: { url: z.string().describe("The page's URL"), offset },
    fetches: true,
    run: async (corpus, input) =>
      partOf(await corpus.read(input.url, { live: true, within: FETCH_SECONDS }), input.offset),
  }),
  tool({
    name: 'changes',
    description: 'List the pages added, changed, moved or removed since some time, with the sections that changed.',
    input: { since: moment('Since when'), source, offset },
    run: async (corpus, input) => pageOfList(await corpus.changes(input.since, input), 'pages', input.offset),
  }),
  tool({
    name: 'diff',
    description: "Show a page's text before and after, section by section. By default, for its last change.",
    input: { url, from: moment('The earlier time').optional(), to: moment('The later time').optional(), offset },
    run: async (corpus, input) => pageOfList(await corpus.diff(input.url, input), 'sections', input.offset),
  }),
  tool({
    name: 'history',
    description: "List a page's versions, newest first, with their commits and dates.",
    input: { url, offset },
    run: async (corpus, input) => pageOfList(await corpus.history(input.url), 'versions', input.offset),
  }),
  tool({
    name: 'status',
    description: 'List the sources, and say whether each is as fresh as it should be. Spans are in seconds.',
    input: { source },
    run: (corpus, input) => corpus.status(input),
  }),
  tool({
    name: 'refresh',
    description:
      'Crawl, commit what changed, and index it. Name `urls` where you can: a whole source may take minutes.',
    input: { source, urls: z.array(z.string()).min(1).optional().describe('Only these pages') },
    fetches: true,
    writes: true,
    run: (corpus, input) => corpus.refresh(input),
  }),
];
