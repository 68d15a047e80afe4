import { type Document, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import { configSchema } from './schema.ts';
import { expand } from './secrets.ts';
import type { Config, Environment } from './types.ts';

export const CONFIG_FILE = 'freshcorpus.yml';

/** Addresses of services may come from the environment. Those of sources may not: they are written into the corpus. */
const EXPANDED = [
  ['store', 'url'],
  ['store', 'grpc_url'],
  ['embedding', 'base_url'],
  ['chat', 'base_url'],
];

export function parseConfig(typed: string, env: Environment): Config {
  // An example pasted from a web page has no-break spaces, which look like indentation and are not.
  const text = typed.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  const lines = new LineCounter();
  const document = parseDocument(text, { schema: 'failsafe', merge: true, lineCounter: lines, prettyErrors: false });
  const at = (offset: number | undefined): string =>
    offset === undefined ? CONFIG_FILE : `${CONFIG_FILE}, line ${lines.linePos(offset).line}`;

  const [error] = document.errors;
  if (error) throw new FreshcorpusError('config', `${at(error.pos[0])}: not valid YAML. ${error.message}.`);
  for (const path of EXPANDED) {
    const node = document.getIn(path, true);
    if (isScalar(node)) node.value = expand(String(node.value ?? ''), env, path.join('.'));
  }

  const result = configSchema.safeParse(valuesOf(document));
  if (result.success) return result.data;
  // A misspelt key is the cause of the "required" that comes with it.
  const { issues } = result.error;
  const unknown = issues.filter((issue) => issue.code === 'unrecognized_keys');
  const messages = (unknown.length > 0 ? unknown : issues).map((issue) => {
    const place = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]] : issue.path;
    const name = issue.path.filter((part) => typeof part === 'string').join('.') || 'the file';
    return `${at(offsetOf(document, place))}: ${name} ${issue.message.replace(/(?<![.?])$/, '.')}`;
  });
  throw new FreshcorpusError('config', messages.join('\n'));
}

function valuesOf(document: Document): unknown {
  visit(document, {
    Pair(_, { value }, ancestors) {
      const isBlank =
        !value || (isScalar(value) && value.type === 'PLAIN' && /^(|~|null)$/.test(String(value.value ?? '')));
      if (!isBlank) return undefined;
      const key = ancestors.length === 4 && (ancestors[2] as { key?: unknown }).key;
      // A setting left blank takes its default, but a source left blank must be reported, not dropped.
      return isScalar(key) && key.value === 'sources' ? undefined : visit.REMOVE;
    },
  });
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new FreshcorpusError(
      'config',
      `${CONFIG_FILE}: ${messageOf(error)}. Put a value that starts with * in quotes.`,
    );
  }
}

function offsetOf(document: Document, path: unknown[]): number | undefined {
  for (let length = path.length; length > 0; length--) {
    const node = document.getIn(path.slice(0, length), true) as { range?: number[] } | undefined;
    if (node?.range) return node.range[0];
  }
  return undefined;
}
