import type { APIError } from 'openai';
import { FreshcorpusError, reasonOf } from '../base/errors.ts';
import { MINUTE } from '../base/time.ts';
import { CONFIG_FILE } from '../config/parse.ts';
import type { ChatConfig, Environment } from '../config/types.ts';

export interface Message {
  role: 'system' | 'user';
  content: string;
}

export interface Chat {
  model: string;
  /** Streams a reply to `onText`, and gives the server's reason for ending it: `stop`, if it is whole. */
  reply(messages: Message[], onText: (text: string) => void): Promise<string>;
}

/** Before the first piece, and between two. A model on a laptop can take minutes to read its prompt. */
const SILENCE = 5 * MINUTE;

function remedyFor({ status }: Partial<APIError>, keyName: string): string {
  if (status === 401 || status === 403) return `Check ${keyName}.`;
  if (status === 429) return "Check the account's credit and limits, or try again later.";
  return `Check chat.model and chat.base_url${status && status < 500 ? '' : ', and that the service is up'}.`;
}

/** OpenAI, or any server with its `/chat/completions` endpoint. Checks the settings at once. */
export function openChat({ model, baseUrl }: ChatConfig, env: Environment): Chat {
  const keyName = env.CHAT_API_KEY?.trim() ? 'CHAT_API_KEY' : 'OPENAI_API_KEY';
  const key = env[keyName]?.trim();
  if (!model) {
    throw new FreshcorpusError(
      'config',
      `Answers need a chat model. Add "chat: {model: NAME}" to ${CONFIG_FILE}, with "base_url" for a server other than OpenAI's.`,
    );
  }
  if (!key && !baseUrl)
    throw new FreshcorpusError('config', `${model} needs a key. Set ${keyName}, or chat.base_url for another server.`);
  const baseURL = baseUrl ?? 'https://api.openai.com/v1';

  const stream = async (messages: Message[], onText: (text: string) => void): Promise<string> => {
    const { OpenAI } = await import('openai');
    const client = new OpenAI({ apiKey: key || 'none', baseURL, timeout: SILENCE, logLevel: 'off' });
    const pieces = await client.chat.completions.create({ model, messages, stream: true });
    const watchdog = setTimeout(() => pieces.controller.abort(), SILENCE);
    let ending: string | undefined;
    let isSilent = true;
    try {
      for await (const { choices } of pieces) {
        watchdog.refresh();
        const [choice] = choices ?? [];
        const text = choice?.delta?.content ?? '';
        isSilent &&= !text.trim();
        onText(text);
        ending = choice?.finish_reason ?? ending;
      }
    } finally {
      clearTimeout(watchdog);
    }
    if (!ending) throw new Error('its reply broke off');
    if (isSilent) throw new Error(`it gave no text (${ending})`);
    return ending;
  };

  const fail = (error: unknown): never => {
    // The error keeps no cause, which could hold the key.
    const reason = reasonOf(error, key);
    const remedy = remedyFor(error as APIError, keyName);
    throw new FreshcorpusError('chat', `Asking ${model} at ${new URL(baseURL).host} failed: ${reason}. ${remedy}`);
  };
  return { model, reply: (messages, onText) => stream(messages, onText).catch(fail) };
}
