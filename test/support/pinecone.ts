import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

/*
 * A stand-in for one Pinecone document index, written from the published API (2026-07) and its limits. Its schema is
 * the one in docs/stores.md. Writes take effect in order, but only after a lag.
 */

type Document = { _id: string } & Record<string, unknown>;
type Namespace = Map<string, Document>;
// biome-ignore lint/suspicious/noExplicitAny: requests are checked as they are read
type Json = any;

const TEXT_FIELDS = ['trail', 'text'];
const VECTOR_FIELD = 'embedding';

export interface PineconeStandIn {
  url: string;
  apiKey: string;
  /** Statuses with which to answer the next requests. */
  failures: number[];
  /** Plants a document at once, as another program might have. */
  plant(namespace: string, document: Document): void;
  stop(): Promise<void>;
}

class Refusal extends Error {
  readonly status: number;

  constructor(message: string, status = 400) {
    super(message);
    this.status = status;
  }
}

function demand(condition: unknown, message: string, status?: number): asserts condition {
  if (!condition) throw new Refusal(message, status);
}

const within = (count: number, most: number) => count >= 1 && count <= most;
const bytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
const words = (text: unknown): string[] =>
  String(text ?? '')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
const dot = (a: number[], b: number[]) => a.reduce((sum, value, n) => sum + value * b[n]!, 0);

function checkVector(vector: number[], dimensions: number) {
  demand(vector.length === dimensions, `Vector dimension ${vector.length} does not match the field's ${dimensions}`);
  demand(vector.every(Number.isFinite) && vector.some(Boolean), 'A vector must be finite, and not all zeros');
}

function checkDocument({ _id, ...fields }: Document, dimensions: number) {
  demand(/^[ -~]{1,512}$/.test(_id), 'An id is 1 to 512 ASCII characters');
  demand(
    [...TEXT_FIELDS, VECTOR_FIELD].some((name) => name in fields),
    'A document needs a field of the schema',
  );
  let metadataBytes = 0;
  for (const [name, value] of Object.entries(fields)) {
    demand(/^[^_$].{0,63}$/.test(name), `Field name ${name} is not allowed`);
    if (name === VECTOR_FIELD) checkVector(value as number[], dimensions);
    else if (TEXT_FIELDS.includes(name))
      demand(
        typeof value === 'string' && bytes(value) <= 100_000 && words(value).length <= 10_000,
        `Bad text in ${name}`,
      );
    else {
      const isList = Array.isArray(value) && value.every((item) => typeof item === 'string');
      demand(isList || typeof value !== 'object', `${name} must be a string, number, boolean or list of strings`);
      metadataBytes += bytes({ [name]: value });
    }
  }
  demand(metadataBytes <= 40_960, 'Metadata exceeds 40 KB');
}

function predicate(filter: Json): (document: Document) => boolean {
  demand(Object.keys(filter).length, 'A filter must not be empty');
  const tests = Object.entries<Json>(filter).map(([name, test]): ((document: Document) => boolean) => {
    if (name === '$and' || name === '$or') {
      const parts = (test as Json[]).map(predicate);
      return (document) => parts[name === '$and' ? 'every' : 'some']((part) => part(document));
    }
    if ('$exists' in test) return (document) => name in document === test.$exists;
    if ('$gt' in test) return (document) => (document[name] as number) > test.$gt;
    demand(within(test.$in?.length, 10_000), 'The stand-in knows $exists, $gt, and $in with 1 to 10,000 values');
    const values = new Set(test.$in);
    return ({ [name]: held }) => (Array.isArray(held) ? held.some((item) => values.has(item)) : values.has(held));
  });
  return (document) => tests.every((test) => test(document));
}

function only(document: Document, names: string[]): Document {
  return { _id: document._id, ...Object.fromEntries(names.map((name) => [name, document[name]])) };
}

function fetchDocuments(
  namespace: Namespace,
  { ids, filter, include_fields, limit = 100, pagination_token = '' }: Json,
) {
  demand(!ids !== !filter, 'Give one of ids and filter');
  demand(within(limit, 10_000) && (filter || within(ids.length, 1000)), 'Too many or too few documents asked for');
  const matches = filter && predicate(filter);
  const found: Document[] = ids
    ? ids.flatMap((id: string) => namespace.get(id) ?? [])
    : [...namespace.values()]
        .filter((each) => each._id > pagination_token && matches(each))
        .sort((a, b) => (a._id < b._id ? -1 : 1));
  const page = ids ? found : found.slice(0, limit);
  return {
    documents: Object.fromEntries(page.map((each) => [each._id, include_fields ? only(each, include_fields) : each])),
    pagination: page.length < found.length ? { next: page.at(-1)!._id } : undefined,
  };
}

/** Keyword scores just count the query's words, which orders simple cases as BM25 does. */
function scorer({ type, fields, values, query }: Json, dimensions: number): (document: Document) => number | undefined {
  if (type === 'dense_vector') {
    demand(String(fields) === VECTOR_FIELD, 'No such vector field');
    checkVector(values, dimensions);
    return (document) => {
      const vector = document[VECTOR_FIELD] as number[] | undefined;
      return vector && dot(vector, values) / Math.sqrt(dot(vector, vector) * dot(values, values));
    };
  }
  demand(
    type === 'text' && query.trim() && fields.every((name: string) => TEXT_FIELDS.includes(name)),
    'Bad text clause',
  );
  return (document) => {
    const held = new Set(fields.flatMap((name: string) => words(document[name])));
    return words(query).filter((word) => held.has(word)).length || undefined;
  };
}

function searchDocuments(
  namespace: Namespace,
  { score_by, top_k, filter, include_fields = [] }: Json,
  dimensions: number,
) {
  demand(within(top_k, 10_000) && score_by.length === 1, 'Give one clause, and a top_k from 1 to 10,000');
  const score = scorer(score_by[0], dimensions);
  const matches = [...namespace.values()]
    .filter(filter ? predicate(filter) : () => true)
    .map((document) => ({ ...only(document, include_fields), _score: score(document) }))
    .filter(({ _score }) => _score !== undefined);
  return { matches: matches.sort((a, b) => b._score! - a._score!).slice(0, top_k) };
}

export async function startPinecone({
  dimensions,
  lagMs = 30,
}: {
  dimensions: number;
  lagMs?: number;
}): Promise<PineconeStandIn> {
  const apiKey = 'pcsk_stand_in';
  const namespaces = new Map<string, Namespace>();
  const failures: number[] = [];
  const created = (name: string) => namespaces.get(name) ?? namespaces.set(name, new Map()).get(name)!;
  const later = (change: () => void) => setTimeout(change, lagMs).unref();

  function answer(path: string, request: Json): [status: number, reply: object] {
    if (path === '/describe_index_stats') return [200, { namespaces: {}, dimension: dimensions }];
    const [, encoded, operation] = /^\/namespaces\/([^/]+)\/documents\/(upsert|fetch|search|delete)$/.exec(path) ?? [];
    demand(encoded, 'Not found', 404);
    const name = decodeURIComponent(encoded);
    if (operation === 'upsert') {
      const documents: Document[] = request.documents;
      demand(within(documents.length, 1000), 'Give 1 to 1,000 documents');
      for (const document of documents) checkDocument(document, dimensions);
      const namespace = created(name);
      later(() => {
        for (const document of documents) namespace.set(document._id, document);
      });
      return [202, { upserted_count: documents.length }];
    }
    const namespace = namespaces.get(name);
    demand(namespace, 'Namespace not found', 404);
    const about = { namespace: name, usage: { read_units: 1 } };
    if (operation === 'fetch') return [200, { ...about, ...fetchDocuments(namespace, request) }];
    if (operation === 'search') return [200, { ...about, ...searchDocuments(namespace, request, dimensions) }];
    demand(request.delete_all ? !request.ids : within(request.ids?.length, 1000), 'Give 1 to 1,000 ids, or delete_all');
    later(() => {
      for (const id of request.ids ?? namespace.keys()) namespace.delete(id);
    });
    return [202, {}];
  }

  const server = createServer(async (request, response) => {
    const send = (status: number, reply: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    try {
      const body = await buffer(request);
      const failure = failures.shift();
      demand(!failure, 'Injected failure', failure);
      demand(request.headers['api-key'] === apiKey, 'Invalid API key', 401);
      demand(request.headers['x-pinecone-api-version'] === '2026-07', 'Unknown API version');
      demand(body.length <= 2_000_000, 'The request exceeds 2 MB');
      send(...answer(request.url!, JSON.parse(String(body) || '{}')));
    } catch (error) {
      send(error instanceof Refusal ? error.status : 400, { error: { message: (error as Error).message } });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey,
    failures,
    plant: (name, document) => void created(name).set(document._id, document),
    async stop() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
