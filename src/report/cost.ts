import { sum } from '../base/collections.ts';
import { count, formatNumber } from '../base/text.ts';
import type { Cost, IndexReport, SourceReport, Spending } from './report.ts';

/** `price` is in dollars per million tokens. */
export function spending(chunks: number, tokens: number, price: number | undefined): Spending {
  return { chunks, tokens, dollars: price === undefined ? undefined : (tokens * price) / 1e6 };
}

export function costOf(sources: SourceReport[], price: number | undefined, seconds: number): Cost {
  const total = (chunks: keyof IndexReport, tokens: keyof IndexReport): Spending => {
    const over = (field: keyof IndexReport): number => sum(sources, ({ index }) => Number(index?.[field] ?? 0));
    return spending(over(chunks), over(tokens), price);
  };
  return {
    seconds: Number(seconds.toFixed(2)),
    requests: sum(sources, ({ crawl }) => crawl?.requests ?? 0),
    bytes: sum(sources, ({ crawl }) => crawl?.bytes ?? 0),
    embedded: total('chunks_embedded', 'tokens_embedded'),
    if_changed_pages: total('page_chunks', 'page_tokens'),
    if_everything: total('chunks', 'tokens'),
  };
}

export function formatDollars(dollars: number): string {
  if (dollars === 0) return '$0';
  return `$${dollars >= 0.1 ? dollars.toFixed(2) : dollars.toFixed(Math.min(10, 1 - Math.floor(Math.log10(dollars))))}`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${formatNumber(Math.ceil(bytes / 1e3))} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** `3 chunks, 410 tokens, $0.0000082` */
export function formatSpending({ chunks, tokens, dollars }: Spending): string {
  return [count(chunks, 'chunk'), count(tokens, 'token'), ...(dollars ? [formatDollars(dollars)] : [])].join(', ');
}
