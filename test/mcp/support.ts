import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { CLEAN_ENV } from '../support/project.ts';

/** The official client, on a server that it starts. Anything on stdout that is not a message fails the test. */
export async function connect(command: string, args: string[]) {
  const client = new Client({ name: 'test', version: '1' });
  const faults: Error[] = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(new StdioClientTransport({ command, args, env: CLEAN_ENV }));
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });

  const call = async (name: string, input: Record<string, unknown>, fails: boolean) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    const text = (content as { text: string }[]).map((part) => part.text).join('\n');
    expect(isError, text).toBe(fails);
    return text;
  };
  return {
    client,
    text: (name: string, input = {}) => call(name, input, false),
    json: async (name: string, input = {}) => JSON.parse(await call(name, input, false)),
    error: (name: string, input = {}) => call(name, input, true),
  };
}
