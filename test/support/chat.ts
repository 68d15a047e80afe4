import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json as readJson } from 'node:stream/consumers';

export interface ChatRequest {
  model: string;
  stream?: boolean;
  messages: { role: string; content: string }[];
}

/** A loopback stand-in for OpenAI's streamed chat completions, written from its published API. No model is behind it. */
export async function startChat({ key }: { key?: string } = {}) {
  const server = createServer(async (request, response) => {
    const refuse = (status: number, message: string) =>
      response
        .writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' })
        .end(JSON.stringify({ error: { message } }));
    if (request.method !== 'POST' || request.url !== '/v1/chat/completions') return refuse(404, 'no such endpoint');
    const body = (await readJson(request)) as ChatRequest;
    standIn.requests.push(body);
    if (key && request.headers.authorization !== `Bearer ${key}`)
      return refuse(401, `wrong key: ${request.headers.authorization}`);
    if (!body.model || !body.messages?.length || !body.stream) return refuse(400, 'model, messages and stream are due');

    const send = (choices: object[]) =>
      response.write(`data: ${JSON.stringify({ object: 'chat.completion.chunk', model: body.model, choices })}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    // Azure opens with a chunk that has no choices.
    send([]);
    send([{ index: 0, delta: { role: 'assistant', content: '' }, finish_reason: null }]);
    for await (const content of standIn.reply(body)) send([{ index: 0, delta: { content }, finish_reason: null }]);
    if (!standIn.ending) return response.end();
    send([{ index: 0, delta: {}, finish_reason: standIn.ending }]);
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const standIn = {
    /** The `base_url`. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [] as ChatRequest[],
    /** The pieces to stream. */
    reply: (_request: ChatRequest): Iterable<string> | AsyncIterable<string> => [],
    /** The `finish_reason`. Without one, the stream breaks off. */
    ending: 'stop' as string | undefined,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return standIn;
}
