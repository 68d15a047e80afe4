import { NO_ANSWER } from './prompt.ts';

/** Models like to dress a set phrase in quotes or emphasis. */
const undressed = (text: string): string => text.replace(/^[\s*`"']+/, '').replace('\\_', '_');

/** A reply as it streams in. Text is passed on as soon as it cannot be the start of a refusal. */
export class Reply {
  private received = '';
  private passedOn = 0;
  private readonly onText: (text: string) => void;

  constructor(onText: (text: string) => void) {
    this.onText = onText;
  }

  add(piece: string): void {
    this.received += piece;
    if (!NO_ANSWER.startsWith(undressed(this.received).replace(/\\$/, ''))) this.passOn();
  }

  /** The whole answer, or nothing if the model had none. */
  end(): string | undefined {
    this.passOn();
    return this.passedOn > 0 ? this.received.trim() : undefined;
  }

  private passOn(): void {
    if (undressed(this.received).startsWith(NO_ANSWER)) return;
    const text = this.received.trim();
    if (text.length > this.passedOn) this.onText(text.slice(this.passedOn));
    this.passedOn = text.length;
  }
}

/** The numbers in `[1]` and `[2, 3]`, in order. Brackets in code are subscripts. */
export function citedNumbers(answer: string): number[] {
  const prose = answer.replace(/(`+)[\s\S]*?\1/g, ' ');
  const numbers = [...prose.matchAll(/\[(\d{1,3}(?:, ?\d{1,3})*)\]/g)].flatMap(([, list = '']) => list.split(','));
  return [...new Set(numbers.map(Number))].sort((a, b) => a - b);
}
