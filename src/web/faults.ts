import { messageOf } from '../base/errors.ts';

/** Why a request brought no usable answer. */
export interface Fault {
  /**
   * `network` and `timeout` may pass; `blocked` (a challenge, a certificate, the proxy) will not, and may be true of
   * the whole host; `oversized` is this answer's own; `private` was never sent.
   */
  fault: 'network' | 'timeout' | 'blocked' | 'oversized' | 'private';
  reason: string;
}

export class PrivateAddressError extends Error {
  override readonly message = 'its host is a private address that the source does not name';
}

const CUT_SHORT = 'the connection closed before the answer was complete';
const NETWORK: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: CUT_SHORT,
  EPIPE: CUT_SHORT,
  UND_ERR_SOCKET: CUT_SHORT,
  UND_ERR_PRX_CONN: CUT_SHORT,
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: CUT_SHORT,
  ENOTFOUND: 'the host name was not found',
  EAI_AGAIN: 'the host name could not be looked up',
  EHOSTUNREACH: 'there is no route to the host',
  ENETUNREACH: 'there is no route to the host',
  ETIMEDOUT: 'the connection timed out',
  UND_ERR_CONNECT_TIMEOUT: 'the connection timed out',
};

export function timedOut(timeout: number): Fault {
  return { fault: 'timeout', reason: `it took longer than the timeout of ${timeout / 1000} s` };
}

export function oversized(maxBytes: number): Fault {
  const limit = maxBytes % 2 ** 20 === 0 ? `${maxBytes / 2 ** 20} MiB` : `${maxBytes} bytes`;
  return { fault: 'oversized', reason: `it is larger than the limit of ${limit}` };
}

/** Behind a proxy only an error's code is quoted, since its message may hold the proxy's address, a secret. */
export function faultOf(error: unknown, proxied: boolean): Fault {
  if (error instanceof PrivateAddressError) return { fault: 'private', reason: error.message };
  const code = String((error as NodeJS.ErrnoException).code ?? 'an unknown error');
  const message = messageOf(error);
  const proxyStatus = /^Proxy .*\((\d{3})\)/.exec(message)?.[1];
  if (proxyStatus === '407') return { fault: 'blocked', reason: 'the proxy refused its credentials (HTTP 407)' };
  if (proxyStatus) return { fault: 'network', reason: `the proxy answered HTTP ${proxyStatus}` };
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) return { fault: 'blocked', reason: `TLS failed with ${code}` };
  if (code === 'UND_ERR_INVALID_ARG' && message.endsWith(' header')) {
    return { fault: 'blocked', reason: `the source's headers cannot be sent: ${message}` };
  }
  const reason = NETWORK[code] ?? `the request failed: ${proxied ? code : message.split('\n')[0]}`;
  return { fault: 'network', reason: proxied ? `${reason}, going through the proxy` : reason };
}
