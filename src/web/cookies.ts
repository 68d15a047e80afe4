import type { Cookie, CookieJar } from 'tough-cookie';

/** What browsers keep for a site. Past these, requests would grow until the server refused them. */
const MAX_COOKIES = 180;
const MAX_COOKIE_LENGTH = 4096;

/** A cookie jar that costs nothing until a site sets a cookie. */
export class Cookies {
  #jar: CookieJar | undefined;

  header(url: URL): string | undefined {
    return this.#jar?.getCookieStringSync(url.href) || undefined;
  }

  async keep(url: URL, setCookies: string[]): Promise<void> {
    const { CookieJar } = await import('tough-cookie');
    this.#jar ??= new CookieJar(undefined, { looseMode: true });
    for (const line of setCookies) {
      if (line.length <= MAX_COOKIE_LENGTH) this.#jar.setCookieSync(line, url.href, { ignoreError: true });
    }
    for (const { domain, path, key } of (await this.all()).slice(0, -MAX_COOKIES)) {
      await this.#jar.store.removeCookie(domain, path, key);
    }
  }

  /** Oldest first. */
  async all(): Promise<Cookie[]> {
    return (await this.#jar?.store.getAllCookies()) ?? [];
  }
}
