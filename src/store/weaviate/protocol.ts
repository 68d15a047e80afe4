import protobuf from 'protobufjs';
import { vectorBytes } from '../encoding.ts';
import type { Field } from '../fields.ts';

/** The few messages of Weaviate's gRPC API (`weaviate.v1`) that we exchange, cut down to the fields we use. */
export const MESSAGES = protobuf.parse(`
  syntax = "proto3";

  message CheckRequest {}
  message CheckReply {}

  message Texts { repeated string values = 1; }
  message Where {
    message Target { string property = 1; }
    uint32 operator = 1; repeated Where filters = 3; Texts value_text_array = 9; Target target = 20;
  }

  message BatchObjectsRequest {
    message Scalar { oneof kind { double number = 2; string text = 3; } }
    message Scalars { map<string, Scalar> fields = 1; }
    message List { repeated string values = 1; string name = 2; }
    message Properties { Scalars scalars = 1; repeated List lists = 6; }
    message Entry { string uuid = 1; Properties properties = 3; string collection = 4; bytes vector = 6; }
    repeated Entry objects = 1;
  }
  message BatchObjectsReply {
    message Failure { string error = 2; }
    repeated Failure errors = 2;
  }

  message BatchDeleteRequest { string collection = 1; Where where = 2; }
  message BatchDeleteReply { uint32 failed = 2; uint32 matches = 3; uint32 successful = 4; }

  message AggregateRequest { string collection = 1; bool count = 20; Where where = 40; }
  message AggregateReply {
    message Total { uint32 count = 1; }
    Total total = 2;
  }

  message SearchRequest {
    message Properties { repeated string names = 1; }
    message Metadata { bool id = 1; bool vector = 2; bool distance = 5; bool score = 7; }
    message Keywords { string query = 1; repeated string properties = 2; }
    message Vector { bytes bytes = 3; uint32 type = 4; }
    message Near { repeated Vector vectors = 9; }
    string collection = 1; Properties properties = 20; Metadata metadata = 21; uint32 limit = 30;
    Where where = 40; Keywords keywords = 42; Near near = 43; bool uses127_api = 102;
  }
  message SearchReply {
    message List { Texts texts = 8; }
    message Value { oneof kind { List list = 5; string date = 6; uint32 int = 8; string text = 13; } }
    message Values { map<string, Value> fields = 1; }
    message Properties { Values values = 11; }
    message Metadata { string id = 1; float distance = 7; float score = 11; bytes vector = 19; }
    message Result { Properties properties = 1; Metadata metadata = 2; }
    repeated Result results = 2;
  }
`).root;

/** Conditions that must all hold: a property, and the values of which it must have one. */
export type Query = [property: Field | '_id' | 'bucket', values: string[]][];

export interface SearchRequest {
  limit: number;
  properties: { names: readonly Field[] };
  metadata: { id?: boolean; vector?: boolean; distance?: boolean; score?: boolean };
  keywords?: { query: string; properties: Field[] };
  near?: { vectors: [{ bytes: Uint8Array; type: number }] };
}

export type Value =
  | { kind: 'text'; text: string }
  | { kind: 'date'; date: string }
  | { kind: 'int'; int: number }
  | { kind: 'list'; list: { texts: { values: string[] } | null } }
  | { kind: undefined };

export interface Result {
  properties: { values: { fields: Record<string, Value> } | null } | null;
  metadata: { id: string; distance: number; score: number; vector: Uint8Array };
}

export interface Entry {
  uuid: string;
  vector?: Uint8Array;
  properties: {
    scalars: { fields: Record<string, { text: string } | { number: number }> };
    lists: { name: string; values: string[] }[];
  };
}

export interface Replies {
  Check: object;
  BatchObjects: { errors: { error: string }[] };
  BatchDelete: { failed: number; matches: number; successful: number };
  Aggregate: { total: { count: number } | null };
  Search: { results: Result[] };
}

const SINGLE_FLOAT32 = 1;
const AND = 7;
const CONTAINS_ANY = 12;

export function where(query: Query): object | undefined {
  const filters = query.map(([property, values]) => ({
    operator: CONTAINS_ANY,
    target: { property },
    valueTextArray: { values },
  }));
  return filters.length > 1 ? { operator: AND, filters } : filters[0];
}

export function near(vector: Float32Array): SearchRequest['near'] {
  return { vectors: [{ bytes: vectorBytes(vector), type: SINGLE_FLOAT32 }] };
}
