import { FreshcorpusError } from '../base/errors.ts';
import { requestUrl } from '../base/url.ts';
import { checkSelectors, loadConfig, readConfigText } from '../config/load.ts';
import { parseConfig } from '../config/parse.ts';
import { scopeOf } from '../config/scope.ts';
import type { ContentRules, Environment, Source } from '../config/types.ts';
import { Converter } from '../crawl/converter.ts';
import { Site, whyNoBody } from '../crawl/site.ts';
import type { Extraction } from '../extract/extraction.ts';
import type { Hold } from '../gate/hold.ts';
import { judgePage } from '../gate/page.ts';
import { Repository } from '../git/repository.ts';
import type { WorkspaceOptions } from './options.ts';

export interface Preview extends Pick<Extraction, 'title' | 'lang' | 'markdown' | 'dropped'> {
  url: string;
  /** The source whose rules were used. */
  source?: string;
  rendered: boolean;
  /** What the gate would say of it as a new page. */
  hold?: Hold;
}

async function configuredSource(url: string, cwd: string, env: Environment): Promise<Source | undefined> {
  const root = (await Repository.find(cwd, env))?.root ?? cwd;
  if ((await readConfigText(root)) === undefined) return undefined;
  return (await loadConfig(root, env)).config.sources.find((source) => scopeOf(source).includes(url));
}

/** One page as a crawl would convert it, under its source's rules and any given here. It needs no config. */
export async function preview(
  address: string,
  rules: Partial<ContentRules>,
  { cwd = process.cwd(), env = process.env }: WorkspaceOptions,
): Promise<Preview> {
  const url = requestUrl(address);
  if (!url) throw new FreshcorpusError('usage', `"${address}" is not a full http:// or https:// address.`);
  const configured = await configuredSource(url, cwd, env);
  const [adHoc] = parseConfig(
    JSON.stringify({ sources: { preview: { url: [url, new URL('/', url)], content: rules } } }),
    env,
  ).sources as [Source];
  const { select, remove, ignore } = adHoc.content;
  const own = configured?.content;
  const content = {
    select: select ?? own?.select,
    remove: [...(own?.remove ?? []), ...remove],
    ignore: [...(own?.ignore ?? []), ...ignore],
  };
  const source = { ...(configured ?? adHoc), content };
  await checkSelectors(source);

  const converter = new Converter();
  const site = new Site(source, env, converter);
  try {
    await site.readRobots();
    if (!site.allows(url)) throw new FreshcorpusError('site', `The site's robots.txt disallows ${url}.`);
    const answer = await site.get(url);
    if (answer.kind !== 'body') throw new FreshcorpusError('site', `${url} gives no page: ${whyNoBody(answer)}.`);
    const { page, isRendered } = await site.read(answer, true);
    if (page.forwardsTo)
      throw new FreshcorpusError('site', `${url} only forwards to ${page.forwardsTo}. Preview that.`);
    const { title, lang, markdown, dropped } = page;
    const hold = judgePage(page, { url: answer.url, ...site.scope.termsOf(url) });
    return { url: answer.url, source: configured?.name, title, lang, markdown, dropped, rendered: isRendered, hold };
  } finally {
    await Promise.all([site.close(), converter.close()]);
  }
}
