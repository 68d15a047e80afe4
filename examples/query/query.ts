import weaviate from 'weaviate-client';

const [collection = 'Corpus', question = '', vectorAsJson = '[]'] = process.argv.slice(2);
const rest = new URL(process.env.WEAVIATE_URL ?? 'http://localhost:8080');
const grpc = new URL(process.env.WEAVIATE_GRPC_URL ?? 'http://localhost:50051');

const client = await weaviate.connectToLocal({ host: rest.hostname, port: +rest.port, grpcPort: +grpc.port });
const corpus = client.collections.use(collection);
const { objects } = await corpus.query.hybrid(question, {
  vector: JSON.parse(vectorAsJson),
  filters: corpus.filter.byProperty('kind').equal('chunk'),
  returnProperties: ['url', 'text'],
  limit: 5,
});
for (const { properties } of objects) console.log(JSON.stringify(properties));
await client.close();
