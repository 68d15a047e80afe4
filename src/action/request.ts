import type { RefreshOptions } from '../app/options.ts';
import { FreshcorpusError } from '../base/errors.ts';
import { selectSources } from '../config/load.ts';
import { sourcesOf } from '../config/scope.ts';
import type { Config } from '../config/types.ts';
import { HINT_EVENTS, hintOf, narrowingOf, urlsIn } from '../webhook/hint.ts';

const COMMANDS = ['refresh', 'crawl', 'index', 'verify', 'status'] as const;
const INDEX_ONLY_EVENTS = ['push', 'pull_request', 'pull_request_target'];

export interface ActionRequest extends RefreshOptions {
  command: (typeof COMMANDS)[number];
  repair: boolean;
  issue: boolean;
}

export interface WorkflowEvent {
  name: string;
  /** Whoever sent a dispatch wrote this, so nothing in it is taken on trust. */
  payload: {
    action?: string;
    inputs?: Record<string, unknown> | null;
    client_payload?: Record<string, unknown> | null;
  };
}

function refuse(message: string): never {
  throw new FreshcorpusError('usage', message);
}

function flag(name: string, value: unknown): boolean {
  const text = String(value ?? '').toLowerCase();
  return ['', 'false', 'true'].includes(text)
    ? text === 'true'
    : refuse(`The input "${name}" must be true or false, not "${value}".`);
}

/** What the step's inputs and the event ask for together. Nothing if the event is for another job of a matrix. */
export function requestOf(
  input: (name: string) => string,
  { name, payload }: WorkflowEvent,
  config: Config,
): ActionRequest | undefined {
  const isHint = name === 'repository_dispatch' && HINT_EVENTS.includes(payload.action ?? '');
  const manual = (name === 'workflow_dispatch' && payload.inputs) || {};
  const asked = isHint ? hintOf(payload.action, payload.client_payload ?? {}) : narrowingOf(manual);
  const wanted = selectSources(config, asked.source);
  const own = selectSources(config, input('source') || undefined).filter((source) => wanted.includes(source));
  const urls = asked.urls.filter((url) => sourcesOf({ sources: wanted }, url).some((source) => own.includes(source)));
  if (own.length === 0 || (asked.urls.length > 0 && urls.length === 0)) return undefined;

  const named = input('command') || 'refresh';
  const command =
    COMMANDS.find((known) => known === named) ??
    refuse(`The input "command" must be one of ${COMMANDS.join(', ')}, not "${named}".`);
  // Only someone who may start the workflow by hand can overrule the gate or spend on a rebuild: a dispatch cannot.
  const isOn = (option: string): boolean => flag(option, input(option)) || flag(option, manual[option]);
  return {
    command: command === 'refresh' && INDEX_ONLY_EVENTS.includes(name) && !isOn('dry-run') ? 'index' : command,
    source: input('source') || asked.source,
    urls: [...new Set([...urlsIn('url', input('url')), ...urls])],
    // A dispatch says that something has changed, whatever is due.
    due: isOn('due') && !isHint && !isOn('accept'),
    full: isOn('full'),
    accept: isOn('accept'),
    // In a matrix, the job that has no source of its own rebuilds.
    rebuild: flag('rebuild', input('rebuild')) || (!input('source') && isOn('rebuild')),
    repair: isOn('repair'),
    dryRun: isOn('dry-run'),
    issue: isOn('issue'),
  };
}
