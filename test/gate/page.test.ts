import { describe, expect, test } from 'vitest';
import { isLoginUrl, judgePage } from '../../src/gate/page.ts';
import { extractFrom, PAGE_URL } from '../extract/support.ts';

const page = (title: string, body = '') => `<title>${title}</title><h1>${title}</h1>${body}`;
const sentences = (count: number, subject = 'kiln') =>
  `<p>The ${subject} cools slowly through the night, with its vents closed.`.repeat(count);
const GOOD = page('Cooling', sentences(12));
const PASSWORD_FORM =
  '<form><label>Email <input></label><label>Password <input type=password></label><button>Go</button></form>';

interface Setting {
  url?: string;
  previous?: string;
  notFound?: string;
  select?: string;
  mustContain?: string[];
  minLength?: number;
}

async function verdict(
  html: string,
  { url = PAGE_URL, previous, notFound, select, mustContain = [], minLength = 0 }: Setting = {},
) {
  const hold = judgePage(await extractFrom(html, { url, select }), {
    url,
    previous: previous === undefined ? undefined : await extractFrom(previous, { url }),
    notFoundPage:
      notFound === undefined ? undefined : await extractFrom(notFound, { url: new URL('zz-none', url).href }),
    mustContain,
    minLength,
  });
  return hold?.kind;
}

describe.each([
  ['a new page', undefined],
  ['a known page', GOOD],
])('%s is held', (_, previous) => {
  test.each([
    ['challenge', '<title>Just a moment...</title><div id=app></div><script src=c.js></script>'],
    ['challenge', page('kiln.example', '<form id=challenge-form></form>')],
    ['challenge', page('Cooling', '<p>Checking your browser before accessing kiln.example.')],
    ['challenge', page('Security check', `<div class=g-recaptcha></div>${sentences(6)}`)],
    ['challenge', page('Access denied', '<p>Please verify that you are a human.')],
    ['login', page('Sign in to Kiln', PASSWORD_FORM)],
    ['login', page('Kiln', PASSWORD_FORM)],
    ['login', page('Members', '<p>You must be logged in to view this page.')],
    ['login', page('Log in', '<a href=/sso>Continue with SSO</a>')],
    ['error', page('502 Bad Gateway', '<hr><center>proxy</center>')],
    ['error', page('Kiln', '<p>Something went wrong. Please try again later.')],
    ['error', page("We'll be back soon!", '<p>We are performing scheduled maintenance.')],
    ['error', page('Access denied')],
    ['soft-404', page('404 - Page not found', '<a href=/>Go home</a>')],
    ['soft-404', page('Kiln', '<p>Sorry, we couldn’t find that page.')],
    ['soft-404', page('Oops!', "<p>The page you're looking for doesn't exist.")],
    ['soft-404', page('Seite nicht gefunden')],
    ['shell', '<div id=root></div><script src=app.js></script>'],
    ['shell', page('Cooling', '<p>Loading…')],
  ])('as %s: %s', async (kind, html) => expect(await verdict(html, { previous })).toBe(kind));
});

describe('passes', () => {
  test.each([
    ['a short page', page('Status', '<p>All good.')],
    ['a bare heading', page('Appendix')],
    ['an article on 404s', page('Fixing 404 errors', '<p>A "Page not found" message means that the link is stale.')],
    ['docs on logging in', page('Log in', '<p>Run <code>kiln login</code> and paste your token.')],
    ['docs with a sample form', page('Sign in', `${PASSWORD_FORM}<pre>&lt;SignIn /&gt;</pre>`)],
    ['docs on captchas', page('Captcha', `<div class=g-recaptcha></div><pre>captcha: on</pre>`)],
    [
      'docs on Cloudflare',
      page('Behind Cloudflare', '<p>Visitors may see "Checking your browser" or "Just a moment".'),
    ],
    ['docs on an error', page('500 Internal Server Error', sentences(10, 'server'))],
    ['a contact form with a captcha', page('Contact', '<p>Write to us.<div class=cf-turnstile></div>')],
    ['a login box in the header', `<header>${PASSWORD_FORM}</header>${page('Hours', '<p>Open daily')}`],
    [
      'a login box above a page with no landmarks',
      `<div>Sign in ${PASSWORD_FORM}</div>${page('Hours', '<p>Open daily')}`,
    ],
    [
      "Cloudflare's script on a real page",
      page('Hours', '<p>Open daily.<script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js></script>'),
    ],
  ])('%s', async (_, html) => expect(await verdict(html)).toBeUndefined());

  test.each([
    ['503 Service Unavailable', 'errors/503'],
    ['Not found', 'errors/not-found'],
    ['Too many requests', 'errors/too_many_requests.html'],
  ])('a short page "%s" at %s', async (title, path) => {
    expect(
      await verdict(page(title, '<p>Retry with a delay.'), { url: `https://kiln.example/${path}` }),
    ).toBeUndefined();
  });

  test('an edit to a page that always had such a title', async () => {
    expect(
      await verdict(page('Forbidden', '<p>Ask for a role.'), { previous: page('Forbidden', '<p>Ask.') }),
    ).toBeUndefined();
  });

  test('a rewrite at half the length, and a short page made shorter', async () => {
    expect(await verdict(page('Resting', sentences(6, 'oven')), { previous: GOOD })).toBeUndefined();
    expect(await verdict(page('Hours', '<p>Closed.'), { previous: page('Hours', sentences(2)) })).toBeUndefined();
  });
});

describe("the site's answer for an unknown address", () => {
  const lost = (path: string, id: number) => page('Hmm', `<p>Nothing lives at ${path} (request 7f3a-${id}-c0de).`);
  const home = page('Kiln', `<a href=/docs/start>Start</a>${sentences(3)}`);

  test('marks its like, though it echoes the address', async () => {
    const notFound = lost('/docs/zz-none', 1);
    expect(await verdict(lost('/docs/page', 2), { notFound })).toBe('soft-404');
    expect(await verdict(page('Hmm', '<p>Nothing lives at the bottom of a kiln.'), { notFound })).toBeUndefined();
  });

  test('may be the front page, which passes at its own address alone', async () => {
    expect(await verdict(home, { notFound: home, url: 'https://kiln.example/docs/' })).toBeUndefined();
    expect(await verdict(home, { notFound: home })).toBe('soft-404');
    expect(await verdict(home, { notFound: home, previous: GOOD })).toBe('soft-404');
  });

  test('is not a "not found" during an outage', async () => {
    const outage = page('Service unavailable');
    expect(await verdict(outage, { notFound: outage, previous: GOOD })).toBe('error');
  });
});

describe('the text', () => {
  test('must not collapse', async () => {
    expect(await verdict(page('Cooling', sentences(1)), { previous: GOOD })).toBe('collapsed');
    expect(await verdict('', { previous: page('Hours') })).toBe('collapsed');
  });

  test('must match the selector, though a challenge is named first', async () => {
    expect(await verdict(GOOD, { select: 'article' })).toBe('select');
    expect(await verdict(page('Just a moment...'), { select: 'article' })).toBe('challenge');
  });

  test('must contain what the user asks for, as a reader sees it', async () => {
    const html = page('Plans', '<p><b>Pro</b> costs <a href=/buy>$9</a> [net] for <code>a*b</code>');
    expect(await verdict(html, { mustContain: ['Pro costs $9 [net] for a*b'] })).toBeUndefined();
    expect(await verdict(html, { mustContain: ['Pro', 'Team'] })).toBe('must-contain');
  });

  test('must be long enough', async () => {
    expect(await verdict(page('Hours'), { minLength: 5 })).toBeUndefined();
    expect(await verdict(page('Hours'), { minLength: 6 })).toBe('too-short');
  });
});

test.each([
  ['https://kiln.example/login', true],
  ['https://kiln.example/users/sign_in', true],
  ['https://kiln.example/wp-login.php', true],
  ['https://kiln.example/docs/login?next=/docs/a', true],
  ['https://id.example/x?client_id=1', true],
  ['https://kiln.example/docs/cli/login', false],
  ['https://kiln.example/login-tips', false],
  ['https://kiln.example/docs/auth/', false],
])('%s asks to sign in: %s', (url, expected) => expect(isLoginUrl(url)).toBe(expected));
