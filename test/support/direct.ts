/** Asks Weaviate itself, as an application would, with none of our code in between. */
export async function queryWeaviate(store: { url: string; collection: string }, search: string, fields = 'text path') {
  const query = `{ Get { ${store.collection}(${search}) { ${fields} } } }`;
  const response = await fetch(new URL('/v1/graphql', store.url), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ query }),
  });
  const { data, errors } = await response.json();
  if (errors) throw new Error(JSON.stringify(errors));
  return data.Get[store.collection];
}

export const CHUNKS_ONLY = 'where: {path: ["kind"], operator: Equal, valueText: "chunk"}, limit: 10000';
