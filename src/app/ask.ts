import { openChat } from '../answer/chat.ts';
import { promptFor } from '../answer/prompt.ts';
import { citedNumbers, Reply } from '../answer/reply.ts';
import type { Answer, AskOptions } from '../query/results.ts';
import { search } from './search.ts';
import type { Workspace } from './workspace.ts';

const PASSAGES = 8;
const NONE = 'The corpus has no answer to this question.';

/** Answers from the passages that a search finds, and from nothing else. */
export async function ask(workspace: Workspace, question: string, options: AskOptions = {}): Promise<Answer> {
  const { limit = PASSAGES, onText = (): void => {} } = options;
  const chat = openChat(workspace.config.chat, workspace.env);
  const { results, ...how } = await search(workspace, question, { ...options, limit });
  const reply = new Reply(onText);
  const then = how.as_of && (await workspace.repository.run(['show', '-s', '--format=%cI', how.as_of.commit]));
  const prompt = promptFor(question, results, then ?? new Date().toISOString());
  const ending = results.length > 0 ? await chat.reply(prompt, (text) => reply.add(text)) : 'stop';

  const answer = reply.end();
  const notices = ending === 'stop' ? [] : [`The model did not finish its reply (${ending}).`];
  if (answer === undefined) onText(NONE);
  const cited = citedNumbers(answer ?? '');
  const citations = results.flatMap((result, index) =>
    cited.includes(index + 1) ? { number: index + 1, ...result } : [],
  );
  for (const number of cited)
    if (!results[number - 1]) notices.push(`The answer cites [${number}], which is no passage.`);
  if (answer && citations.length === 0)
    notices.push('The answer cites no passage, so it may not come from the corpus.');
  return { answered: answer !== undefined, answer: answer ?? NONE, citations, model: chat.model, notices, ...how };
}
