import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export interface WeaviateAddress {
  url: string;
  grpcUrl: string;
}

export interface WeaviateServer extends WeaviateAddress {
  readonly pid: number;
  /** Where it keeps its data. */
  readonly folder: string;
  /** SIGKILL. The data stays. */
  kill(): Promise<void>;
  /** Starts again on the same ports and data, killing the server first if it runs. */
  restart(): Promise<void>;
  /** Ends the server and deletes its data. */
  stop(): Promise<void>;
}

export function weaviateBinary(): string | undefined {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'weaviate-server'));
  return process.env.WEAVIATE_BIN || onPath.find((file) => existsSync(file));
}

/** The server that a whole test run shares. Each test takes a `freshCollection()` in it. */
export function sharedWeaviate(): WeaviateAddress | undefined {
  const url = process.env.WEAVIATE_URL;
  return url ? { url, grpcUrl: process.env.WEAVIATE_GRPC_URL || `http://${new URL(url).hostname}:50051` } : undefined;
}

export const freshCollection = (): string => `Test${randomUUID().replaceAll('-', '')}`;

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Runs a real Weaviate. No setting confines its gRPC and cluster data ports to loopback; the others are. */
export async function startWeaviate(settings: Record<string, string> = {}): Promise<WeaviateServer> {
  const binary = weaviateBinary();
  if (!binary) throw new Error('No Weaviate: put weaviate-server on PATH, or set WEAVIATE_BIN.');
  const folder = mkdtempSync(join(tmpdir(), 'freshcorpus-weaviate-'));
  const [rest, grpc, gossip, data, raft, raftRpc] = (await freePorts(6)).map(String);
  const url = `http://127.0.0.1:${rest}`;
  const env = {
    PERSISTENCE_DATA_PATH: folder,
    GRPC_PORT: grpc,
    CLUSTER_GOSSIP_BIND_PORT: gossip,
    CLUSTER_DATA_BIND_PORT: data,
    RAFT_PORT: raft,
    RAFT_INTERNAL_RPC_PORT: raftRpc,
    CLUSTER_BIND_ADDR: '127.0.0.1',
    CLUSTER_ADVERTISE_ADDR: '127.0.0.1',
    CLUSTER_HOSTNAME: 'node1',
    CLUSTER_BASIC_AUTH_USERNAME: 'cluster',
    CLUSTER_BASIC_AUTH_PASSWORD: randomUUID(),
    RAFT_BOOTSTRAP_EXPECT: '1',
    RAFT_TIMEOUTS_MULTIPLIER: '1',
    AUTHENTICATION_ANONYMOUS_ACCESS_ENABLED: 'true',
    DEFAULT_VECTORIZER_MODULE: 'none',
    DISABLE_TELEMETRY: 'true',
    GO_PROFILING_DISABLE: 'true',
    DISK_USE_READONLY_PERCENTAGE: '99',
    LOG_LEVEL: 'error',
    ...settings,
  };
  let child: ChildProcess;
  const running = () => child.pid !== undefined && child.exitCode === null && child.signalCode === null;
  const killNow = () => child.kill('SIGKILL');

  async function kill() {
    if (running() && killNow()) await once(child, 'exit');
  }

  async function stop() {
    process.off('exit', killNow);
    await kill();
    rmSync(folder, { recursive: true, force: true });
  }

  async function launch(binary: string) {
    let log = '';
    const keep = (text: unknown) => {
      log = `${log}${text}`.slice(-4000);
    };
    const flags = ['--host', '127.0.0.1', '--port', rest!, '--scheme', 'http'];
    child = spawn(binary, flags, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    child.on('error', keep).stderr!.on('data', keep);
    for (const deadline = Date.now() + 90_000; running() && Date.now() < deadline; await sleep(50)) {
      const response = await fetch(`${url}/v1/.well-known/ready`).catch(() => undefined);
      if (response?.ok) return;
    }
    await stop();
    throw new Error(`${binary} did not start:\n${log}`);
  }

  process.on('exit', killNow);
  await launch(binary);
  return {
    url,
    grpcUrl: `http://127.0.0.1:${grpc}`,
    get pid() {
      return child.pid!;
    },
    folder,
    kill,
    restart: () => kill().then(() => launch(binary)),
    stop,
  };
}
