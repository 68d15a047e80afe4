import { compare } from './text.ts';

const TRACKING =
  /^(utm_\w+|[gdf]b?clid|[gw]braid|msclkid|yclid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hs(enc|mi)|__hs(tc|sc|fp)|hsctatracking|ref_src)$/i;
const SESSION = /^(phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|session_?id|sessid|_?csrf(_?token)?)$/i;
/** These names also serve as real parameters (`sid=12`), so they go only when the value looks generated. */
const SESSION_IF_OPAQUE = /^(sid|session)$/i;
const OPAQUE = /^[\w-]{16,}$/;
const UNRESERVED = /[\w.~-]/;

function isNoise(parameter: string): boolean {
  const [name = '', value = ''] = parameter.split('=');
  return (
    !parameter || TRACKING.test(name) || SESSION.test(name) || (SESSION_IF_OPAQUE.test(name) && OPAQUE.test(value))
  );
}

/** Drops, in place, the parameters that identify a visitor rather than a page. */
export function dropTracking(url: URL): void {
  if (url.pathname.includes(';')) url.pathname = url.pathname.replace(/;jsessionid=[^/;]*/gi, '');
  if (!url.href.includes('?')) return;
  const parameters = url.search.slice(1).split('&');
  url.search = parameters.filter((parameter) => !isNoise(parameter)).join('&');
}

/** Whether a fragment is a client-side route (`#/a`, `#!/a`), and so names a page. */
export function isRoute(fragment: string): boolean {
  return /^#!?\/[^?#]/.test(fragment);
}

function canonicalEscapes(text: string): string {
  return text.replace(/%[0-9a-f]{2}/gi, (code) => {
    const character = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return UNRESERVED.test(character) ? character : code.toUpperCase();
  });
}

/** The address to request for a link, or nothing if it is not a web address. */
export function requestUrl(link: string, base?: string): string | undefined {
  const url = URL.parse(link, base);
  if (!url || (url.protocol !== 'http:' && url.protocol !== 'https:')) return undefined;
  url.username = '';
  url.password = '';
  dropTracking(url);
  // What follows `?` or `#` within a route is a place on that page.
  const route = isRoute(url.hash) ? url.hash.replace(/\?id=[^&]*$|(?<=.)#.*/, '') : '';
  return url.origin + canonicalEscapes(url.pathname + url.search + route);
}

/** What identifies a page: its request URL, with `index.html` folded into the folder and the parameters in order. */
export function normalizeUrl(address: string): string {
  const url = new URL(requestUrl(address) ?? address);
  const name = (parameter: string): string => parameter.split('=')[0] ?? '';
  const parameters = url.search.slice(1).split('&');
  // The sort is stable: the order of one name's values can matter.
  const query = parameters.sort((a, b) => compare(name(a), name(b))).join('&');
  return url.origin + url.pathname.replace(/\/index\.html$/, '/') + (query && `?${query}`) + url.hash;
}
