import type { Server } from 'node:http';
import pLimit from 'p-limit';
import { FreshcorpusError } from '../base/errors.ts';
import { selectSources } from '../config/load.ts';
import { sourcesOf } from '../config/scope.ts';
import type { Config, Environment } from '../config/types.ts';
import { requireRemote } from '../git/remote.ts';
import { GitHub, gitHubSettings } from '../github/client.ts';
import { errorsOf, formatReport } from '../report/terminal.ts';
import type { Hint } from '../webhook/hint.ts';
import { listen, type Receiver } from '../webhook/server.ts';
import type { WorkspaceOptions } from './options.ts';
import { runJob } from './refresh.ts';
import { withWorkspace } from './workspace.ts';

export interface ServeOptions extends Pick<Receiver, 'host' | 'port' | 'header' | 'log'> {
  /** Hands deliveries to the workflow of `OWNER/REPO`, or with `true` to that of this clone's remote. */
  forward?: string | boolean;
}

const SECRET = 'FRESHCORPUS_WEBHOOK_SECRET';
/** Senders whose connections are open while one refresh runs. More are told to come back. */
const MOST_WAITING = 32;

/** Receives webhooks until the server is closed. */
export async function serve(options: ServeOptions, host: WorkspaceOptions): Promise<Server> {
  const { env = process.env } = host;
  const secret = env[SECRET]?.trim();
  if (!secret) throw new FreshcorpusError('config', `Set ${SECRET} to the secret with which the sender signs.`);
  const { forward, log } = options;
  if (forward && host.push) throw new FreshcorpusError('usage', '--forward commits nothing here, so leave out --push.');
  const deliver = forward ? await forwarder(forward, host, env) : await refresher(host, log);
  return listen({ ...options, secret, deliver });
}

function checkScope(config: Config, { source, urls }: Hint): void {
  const sources = selectSources(config, source);
  for (const url of urls) sourcesOf({ sources }, url);
}

async function forwarder(
  target: string | true,
  host: WorkspaceOptions,
  env: Environment,
): Promise<Receiver['deliver']> {
  if (target !== true && !/^[\w.-]+\/[\w.-]+$/.test(target))
    throw new FreshcorpusError('usage', `--forward takes OWNER/REPO, not "${target}".`);
  const github =
    target === true
      ? await withWorkspace(host, async (workspace) => workspace.github('--forward'))
      : new GitHub(gitHubSettings(env, `github.com/${target}`, '--forward'));
  return async (event, hint) => {
    // The workflow checks too, but a refusal here costs no runner's minute.
    if (target === true) await withWorkspace(host, async ({ config }) => checkScope(config, hint));
    await github.call('take the dispatch', 'Give the token "contents: write" on that repository', (api) =>
      api.rest.repos.createDispatchEvent({ ...github.repository, event_type: event, client_payload: { ...hint } }),
    );
    return { ok: true };
  };
}

async function refresher(host: WorkspaceOptions, log: Receiver['log']): Promise<Receiver['deliver']> {
  await withWorkspace(host, async ({ repository }) => host.push && requireRemote(repository));
  const inTurn = pLimit(1);
  return (_event, hint) => {
    if (inTurn.pendingCount >= MOST_WAITING) throw new FreshcorpusError('busy', 'Too many deliveries. Send it again.');
    return inTurn(async () => {
      // Opened anew each time, so that the config and the remote are read as they are now.
      const report = await withWorkspace(host, (workspace) => runJob(workspace, 'refresh', hint));
      log(formatReport(report));
      const problems = report.sources.flatMap(({ crawl }) => (crawl ? [...crawl.failed, ...crawl.held] : []));
      // Whether other pages are within their contract is not the sender's concern.
      const faults = errorsOf({ ...report, freshness: undefined });
      const errors = [...faults, ...problems.map(({ url, reason }) => `${url}: ${reason}`)];
      return { ok: errors.length === 0, changed: report.changed, commit: report.commit, errors };
    });
  };
}
