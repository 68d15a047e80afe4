import { chunkFields, type Fields } from '../fields.ts';
import { BATCH, type Condition } from '../selection.ts';
import type { EmbeddedChunk } from '../store.ts';

export const FORMAT = 1;

/** Pinecone allows 2 MB a request. This leaves room for the envelope. */
const REQUEST_BYTES = 1_900_000;

export interface Document extends Fields {
  _id: string;
  /** On every document of ours, so a namespace with anybody else's is noticed. */
  freshcorpus_format?: number;
  /** Title and headings as one string, since a list cannot be searched by keyword. */
  trail?: string;
  embedding?: number[];
}

export function chunkDocument({ chunk, vector }: EmbeddedChunk): Document {
  const fields = chunkFields(chunk);
  const trail = [fields.title, fields.headings ?? []].flat().join('\n');
  // Nine digits identify a 32-bit float, in half the bytes of the 17 that JSON would spend.
  const embedding = vector && Array.from(vector, (value) => Number(value.toPrecision(9)));
  return { _id: chunk.id, freshcorpus_format: FORMAT, ...fields, trail, embedding };
}

/** Pinecone requires a searchable field of every document. This one holds no word, so no search finds it. */
export function hiddenDocument(id: string, fields: Fields): Document {
  return { _id: id, freshcorpus_format: FORMAT, ...fields, text: '.' };
}

export function filterOf(conditions: Condition[]): object {
  return { $and: conditions.map(([field, values]) => ({ [field]: { $in: values } })) };
}

export function* upsertBatches(documents: Document[]): Iterable<Document[]> {
  let batch: Document[] = [];
  let bytes = 0;
  for (const document of documents) {
    const size = Buffer.byteLength(JSON.stringify(document));
    if (batch.length === BATCH || (batch.length && bytes + size > REQUEST_BYTES)) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(document);
    bytes += size;
  }
  if (batch.length) yield batch;
}
