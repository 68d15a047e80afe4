/** A response body, or the DOM of a rendered page. */
export interface Resource {
  /** After redirects. */
  url: string;
  /** The `Content-Type` header, with its charset if it has one. */
  contentType: string;
  body: Uint8Array;
}

/** All that later stages learn from a resource. Plain data, because it crosses a thread boundary. */
export interface Extraction {
  title: string;
  lang?: string;
  markdown: string;
  /** When the page says it was last modified, in ISO 8601. */
  modifiedTime?: string;
  /** Absolute targets of every link and frame, navigation included, once each and in document order. */
  links: string[];
  /** Feeds and sitemaps that the page announces. */
  feeds: string[];
  /** Where a stub that only forwards the reader (`<meta http-equiv=refresh>`) leads. */
  forwardsTo?: string;
  /** The content of each `<meta name=robots>` and `<meta name=freshcorpus>`. */
  robots: string[];
  signals: Signals;
  /** What was left out and why; filled only when asked for. */
  dropped: { what: string; why: string }[];
}

/** What the markup says about the kind of page, for the renderer and the gate. */
export interface Signals {
  /** The content has yet to be put in by a script. */
  shell: boolean;
  /** `content.select` matched nothing. */
  selectMissed: boolean;
  /** The content itself, not a header or sidebar, asks for a password. */
  password?: boolean;
  /** The markup of a bot wall, or a captcha, which ordinary forms also carry. */
  botCheck?: 'wall' | 'captcha';
}

/** An extraction with nothing but text, as every format other than HTML starts from. */
export function textExtraction(title: string, markdown: string, links: string[]): Extraction {
  const signals = { shell: false, selectMissed: false };
  return { title, markdown, links: [...new Set(links)], feeds: [], robots: [], signals, dropped: [] };
}
