import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { bagOfWords } from '../../test/support/openai.ts';

const DIMENSIONS = 384;
/** Stands for zero, so that a vector sent as numbers is as long to parse as a real model's. */
const ALMOST_ZERO = '0.000012345678';

function encode(text: string, format: string): string {
  const vector = bagOfWords(text, DIMENSIONS);
  return format === 'base64'
    ? `"${Buffer.from(new Float32Array(vector).buffer).toString('base64')}"`
    : `[${vector.map((value) => value || ALMOST_ZERO).join()}]`;
}

/** OpenAI's embeddings endpoint, with no limits to enforce: it answers at once, and keeps the texts to be counted. */
export async function startEmbedder() {
  const texts: string[] = [];
  const server = createServer(async (request, response) => {
    const { input, model, encoding_format: format } = (await json(request)) as Record<string, string>;
    const data = [input!].flat().map((text, index) => {
      texts.push(text);
      return `{"object":"embedding","index":${index},"embedding":${encode(text, format!)}}`;
    });
    response.setHeader('content-type', 'application/json');
    response.end(`{"object":"list","model":"${model}","data":[${data.join()}]}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    texts,
    close: () => server.close().closeAllConnections(),
  };
}
