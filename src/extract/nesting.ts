import { FreshcorpusError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';

export function nestedTooDeep(): FreshcorpusError {
  return new FreshcorpusError('limit', `it nests more than ${LIMITS.nestingDepth} deep; leave it out with \`exclude\``);
}
