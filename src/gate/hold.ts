export type HoldKind =
  | 'challenge'
  | 'login'
  | 'error'
  | 'soft-404'
  | 'shell'
  | 'partial'
  | 'select'
  | 'must-contain'
  | 'too-short'
  | 'collapsed'
  | 'redirect'
  | 'mass-removal'
  | 'uncommitted';

/** Why a page's new version, or its removal, is kept out of the corpus. */
export interface Hold {
  kind: HoldKind;
  /** What was seen, as a clause: `it lost 92% of its text`. */
  reason: string;
}

const NEVER_ACCEPTED: HoldKind[] = ['challenge', 'uncommitted'];
/** These may well be the site's own doing, which a reviewer can judge. The rest are not content at all. */
const REVIEWABLE: HoldKind[] = ['collapsed', 'mass-removal', 'must-contain', 'too-short', 'redirect'];

export const isAcceptable = (kind: HoldKind): boolean => !NEVER_ACCEPTED.includes(kind);
export const isReviewable = (kind: HoldKind): boolean => REVIEWABLE.includes(kind);
