import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Browser } from 'puppeteer-core';
import { messageOf } from '../base/errors.ts';
import type { Environment } from '../config/types.ts';
import type { Client } from './client.ts';
import type { Snapshot } from './render/tab.ts';

export interface RendererOptions {
  env: Environment;
  /** For one page, from the arrival of its HTML. */
  timeout: number;
  mayNavigate(url: string): boolean;
}

export type Rendered = Snapshot | { failed: string };

export interface Renderer {
  /** Never rejects. */
  render(url: string): Promise<Rendered>;
  close(): Promise<void>;
}

/** A tab spends much of its time waiting, and takes about 100 MB. All sources share this pool. */
const tabs = pLimit(Math.min(6, 2 * availableParallelism()));

/** Starts no browser, and loads no code for one, until the first page. */
export function openRenderer(client: Client, options: RendererOptions): Renderer {
  const turns = pLimit(client.options.concurrency);
  let launched: Promise<Browser> | undefined;
  let closed = false;

  async function launch(): Promise<Browser> {
    const { launchBrowser } = await import('./render/chromium.ts');
    const browser = await launchBrowser(options.env);
    // A crash costs the pages that were open, and the next page starts another browser.
    browser.once('disconnected', () => {
      launched = undefined;
    });
    return browser;
  }

  async function render(url: string): Promise<Rendered> {
    if (closed) return { failed: 'the crawl had ended' };
    try {
      launched ??= launch();
      const [browser, { renderInTab }] = await Promise.all([launched, import('./render/tab.ts')]);
      return await renderInTab(browser, client, url, options);
    } catch (error) {
      return { failed: messageOf(error) };
    }
  }

  return {
    render: (url) => turns(() => tabs(render, url)),
    async close(): Promise<void> {
      closed = true;
      await launched?.then((browser) => browser.close()).catch(() => undefined);
    },
  };
}
