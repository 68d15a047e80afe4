export type HoldKind =
  | 'challenge'
  | 'login'
  | 'error'
  | 'soft-404'
  | 'shell'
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
