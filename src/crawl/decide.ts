import type { Fingerprint } from '../corpus/state.ts';
import { type Hold, type HoldKind, isAcceptable, isReviewable } from '../gate/hold.ts';
import { isLoginUrl } from '../gate/page.ts';
import type { Content, Outcome, Redirect, Visit } from './outcome.ts';

/** What to do about one address. */
export type Decision =
  | Extract<Outcome, { kind: 'unchanged' | 'held' | 'failed' }>
  | { kind: 'write'; content: Content; doubt?: string }
  | { kind: 'remove'; reason: string; movedTo?: string; doubt?: string }
  /** `isPassage`: it is no page, but its links lead on, so every crawl looks at it. */
  | { kind: 'skip'; reason: string; isPassage?: boolean; fingerprint?: Fingerprint };

export interface Policy {
  /** The user has looked, and overrules the gate. */
  accept: boolean;
  /** A reviewer will see the change, so a doubt is raised there rather than held here. */
  review: boolean;
  /** Whether the user asked for this very page. */
  isNamed(path: string): boolean;
  origin: string;
}

/** Such an address was never a page, so nothing is missing from the corpus. */
const DEAD_ENDS: HoldKind[] = ['login', 'soft-404'];

/** The decision, if the hold can be overruled; else the hold. */
export function unlessHeld(
  hold: Hold,
  policy: Policy,
  decision: Extract<Decision, { kind: 'write' | 'remove' }>,
): Decision {
  if (policy.accept && isAcceptable(hold.kind)) return decision;
  return policy.review && isReviewable(hold.kind) ? { ...decision, doubt: hold.reason } : { kind: 'held', hold };
}

export function decide(visit: Visit, policy: Policy): Decision {
  const { outcome, known, fingerprint } = visit;
  switch (outcome.kind) {
    case 'content':
      return decideContent(visit, outcome, policy);
    case 'redirect':
      return decideRedirect(visit, outcome, policy);
    case 'gone':
      if (known) return { kind: 'remove', reason: outcome.reason };
      return passOver(outcome.reason, visit);
    case 'passed':
      return { kind: 'skip', reason: outcome.reason, isPassage: true, fingerprint };
    case 'refused':
      if (!known) return { kind: 'skip', reason: outcome.reason };
      if (policy.accept) return { kind: 'remove', reason: outcome.reason };
      return { kind: 'failed', reason: `${outcome.reason}; to remove the page, exclude it or use --accept` };
    default:
      return outcome;
  }
}

function passOver(reason: string, { links, fingerprint }: Visit): Decision {
  return { kind: 'skip', reason, ...(links.length > 0 && { isPassage: true, fingerprint }) };
}

function decideContent(visit: Visit, content: Content, policy: Policy): Decision {
  const { path, known } = visit;
  const { hold, page } = content;
  if (!known && hold && DEAD_ENDS.includes(hold.kind) && !(policy.accept && policy.isNamed(path))) {
    return { kind: 'skip', reason: hold.reason };
  }
  if (!known && !hold && !page.markdown.trim()) return passOver('it has no text', visit);
  if (!hold) return { kind: 'write', content };
  const isRemoval = known && hold.kind === 'soft-404';
  return unlessHeld(hold, policy, isRemoval ? { kind: 'remove', reason: hold.reason } : { kind: 'write', content });
}

function decideRedirect({ known, previous }: Visit, { to, isPermanent, target }: Redirect, policy: Policy): Decision {
  const reason = `it redirects to ${to}`;
  if (!known) return { kind: 'skip', reason };
  const removal = { kind: 'remove', reason, movedTo: target?.path } as const;
  const hold = (why: string): Decision =>
    unlessHeld({ kind: 'redirect', reason: `${reason}, ${why}` }, policy, removal);

  const found = target?.outcome;
  if (isLoginUrl(to) && !isLoginUrl(known.url)) {
    return unlessHeld({ kind: 'login', reason: `${reason}, a login page` }, policy, removal);
  }
  if (found?.kind === 'failed' || found?.kind === 'refused')
    return { kind: 'failed', reason: `${reason}, where ${found.reason}` };
  if ((found?.kind === 'content' || found?.kind === 'held') && found.hold) {
    return unlessHeld({ kind: found.hold.kind, reason: `${reason}, where ${found.hold.reason}` }, policy, removal);
  }
  if (!to.startsWith(`${policy.origin}/`)) return hold('on another site');
  const isSamePage =
    found?.kind === 'content' && found.page.markdown.split('\n', 1)[0] === previous?.markdown.split('\n', 1)[0];
  return isPermanent || isSamePage ? removal : hold('for now');
}
