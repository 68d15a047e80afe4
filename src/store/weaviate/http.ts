import type { RequestOptions } from 'node:http';
import { text } from 'node:stream/consumers';

export interface HttpReply {
  status: number;
  body: string;
}

/** Not `fetch`, which takes longer to load than all that a quiet run asks of the store. */
export function httpCall(url: string, options: RequestOptions, body?: string): Promise<HttpReply> {
  return new Promise((resolve, reject) => {
    // An `import` of these reads every export, and so loads `fetch` after all.
    const client = url.startsWith('https:')
      ? process.getBuiltinModule('node:https')
      : process.getBuiltinModule('node:http');
    const request = client.request(url, options, (response) => {
      text(response).then((reply) => resolve({ status: response.statusCode ?? 0, body: reply }), reject);
    });
    request.on('error', (error: NodeJS.ErrnoException) => {
      // The server closed a kept connection while we were too busy to notice.
      if (request.reusedSocket && error.code === 'ECONNRESET') resolve(httpCall(url, options, body));
      else reject(error);
    });
    request.end(body);
  });
}
