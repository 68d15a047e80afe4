import type { Environment } from '../config/types.ts';

const KEY_INPUTS = {
  token: 'GITHUB_TOKEN',
  'openai-api-key': 'OPENAI_API_KEY',
  'weaviate-api-key': 'WEAVIATE_API_KEY',
  'pinecone-api-key': 'PINECONE_API_KEY',
};

/** The job's environment with the step's keys in it, and the values that the runner must mask. */
export function environmentOf(
  input: (name: string) => string,
  job: Environment,
): { env: Environment; secrets: string[] } {
  const keys = Object.entries(KEY_INPUTS).flatMap(([name, variable]) =>
    input(name) ? [[variable, input(name)] as const] : [],
  );
  const env: Environment = { ...job, ...Object.fromEntries(keys), GIT_TERMINAL_PROMPT: '0' };
  const secrets = keys.map(([, value]) => value);
  if (!env.GITHUB_TOKEN) return { env, secrets };

  // Through the environment the token reaches no file. The empty value first drops any header that the checkout
  // stored, wherever it stored it, for GitHub refuses a request with two.
  const credential = Buffer.from(`x-access-token:${env.GITHUB_TOKEN}`).toString('base64');
  const setting = `http.${new URL(job.GITHUB_SERVER_URL || 'https://github.com').origin}/.extraheader`;
  let index = Number(job.GIT_CONFIG_COUNT ?? 0);
  for (const value of ['', `AUTHORIZATION: basic ${credential}`]) {
    env[`GIT_CONFIG_KEY_${index}`] = setting;
    env[`GIT_CONFIG_VALUE_${index++}`] = value;
  }
  return { env: { ...env, GIT_CONFIG_COUNT: String(index) }, secrets: [...secrets, credential] };
}
