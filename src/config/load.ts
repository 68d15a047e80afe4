import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import { CONFIG_FILE, parseConfig } from './parse.ts';
import type { Config, Environment, Source } from './types.ts';

export async function readConfigText(root: string): Promise<string | undefined> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(join(root, CONFIG_FILE)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new FreshcorpusError('config', `${CONFIG_FILE} cannot be read (${messageOf(error)}). Save it as UTF-8 text.`);
  }
}

export async function loadConfig(root: string, env: Environment): Promise<{ config: Config; configText: string }> {
  const configText = await readConfigText(root);
  if (configText === undefined) {
    throw new FreshcorpusError(
      'config',
      `There is no ${CONFIG_FILE} in ${root}. Write one with: freshcorpus init <url>`,
    );
  }
  const config = parseConfig(configText, env);
  // A model's folder is named from the config, wherever in the repository the command runs.
  if (config.embedding.model?.startsWith('.')) config.embedding.model = join(root, config.embedding.model);
  for (const source of config.sources) await checkSelectors(source);
  return { config, configText };
}

export async function checkSelectors({ name, content }: Source): Promise<void> {
  for (const selector of [content.select ?? [], content.remove].flat()) {
    const { load } = await import('cheerio/slim');
    try {
      load('<p></p>').root().find(selector);
    } catch (error) {
      const problem = `sources.${name}.content has "${selector}", which is not a CSS selector (${messageOf(error)})`;
      throw new FreshcorpusError('config', `${CONFIG_FILE}: ${problem}.`);
    }
  }
}

/** The named source, or all of them. */
export function selectSources(config: Config, name: string | undefined): Source[] {
  const chosen = config.sources.filter((source) => name === undefined || source.name === name);
  if (chosen.length > 0) return chosen;
  const names = config.sources.map((source) => source.name).join(', ');
  throw new FreshcorpusError('usage', `There is no source "${name}". ${CONFIG_FILE} has: ${names}.`);
}
