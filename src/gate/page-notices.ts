import type { Extraction } from '../extract/extraction.ts';
import type { PageText } from './page-text.ts';

/** How one kind of stand-in page reads. */
export interface Notice {
  /** Matches the whole of a title or heading: "Fixing 404 errors" is not "404". */
  name: RegExp;
  /** Matches a sentence addressed to the visitor, from its start: a sentence that quotes it does not count. */
  sentence: RegExp;
}

function notice(names: string[], sentences: string[]): Notice {
  const apology = String.raw`(?:(?:oops|whoops|uh.oh|(?:we['’]re |we are )?sorry|error)\W+(?:but )?)?`;
  const name = `(?:${names.join('|')})`;
  return {
    name: new RegExp(String.raw`^\W*${apology}${name}(?:\W+${name})?\W*(?: [|–—·-] .*)?$`, 'i'),
    sentence: new RegExp(`(?:^|[.!?] )${apology}(?:please )?(?:${sentences.join('|')})`, 'im'),
  };
}

const NOT = "(?: not|n['’]t|not|['’]t)";

export const CHALLENGE = notice(
  [
    'just a moment|one moment,? please|one more step|attention required|pardon our interruption|access denied',
    '(?:security|browser|bot|human) (?:check(?:point)?|verification)|captcha|ddos-guard|client challenge',
    'are you (?:a )?(?:human|robot)|checking your browser|you have been blocked|making sure you.re not a bot',
  ],
  [
    'checking (?:your browser|if the site connection is secure)',
    "(?:verify(?:ing)?|confirm|prove|making sure) (?:that )?you(?: are|['’]re) (?:a )?(?:human|not a (?:ro)?bot)",
    'enable (?:javascript|js) and (?:cookies to continue|disable any ad)',
    'complete the (?:security check|captcha|challenge)(?: below)? to (?:access|continue)',
    String.raw`\S+ needs to review the security of your connection|press (?:&|and) hold to confirm`,
    "(?:our systems have|we have|we['’]ve) detected unusual (?:traffic|activity)|you have been blocked",
    'request unsuccessful. incapsula|performing security verification',
  ],
);

export const LOGIN = notice(
  [
    '(?:please )?(?:log|sign)[ -]?(?:in|on)(?: to .{1,40}| required)?|(?:authentication|authorization|login) required',
    'welcome back|session expired|single sign-on|anmelden|anmeldung|connexion|iniciar sesión|ログイン|登录',
  ],
  [
    '(?:log|sign)[ -]?in (?:is required )?to (?:continue|(?:view|see|read|access) (?:this|the|these))',
    '(?:you (?:must|need to|have to)) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in to (?:continue|(?:view|see|read|access) th)',
    'your session has expired|(?:continue|sign in|log in) with (?:google|github|microsoft|sso|okta)$',
  ],
);

export const ERROR = notice(
  [
    String.raw`(?:http )?(?:error |status )?(?:5\d\d|40[0138]|429)(?: error)?|(?:an? )?(?:unexpected |application |server |database |runtime )?error(?: (?:has )?occurred)?`,
    'internal (?:server )?error|bad (?:gateway|request)|gateway time-?out|forbidden|unauthorized|too many requests',
    '(?:service |site )?(?:temporarily )?unavailable|something went wrong|access denied|rate limit exceeded',
    "(?:site |we are |we['’]re )?(?:under|down for|scheduled) maintenance|we['’]ll be (?:right )?back(?: soon| shortly)?",
    'error establishing a database connection|web server is down|account suspended|whitelabel error page',
  ],
  [
    'something went wrong(?: on our (?:end|side))?[.!]?$|something went wrong[.!,] (?:please )?try again',
    'an? (?:unexpected |internal )?error (?:has )?occurred(?:[.!]|$| while processing)',
    'application error: a (?:client|server)-side exception|the server encountered an internal error',
    "(?:(?:this|the|our) (?:web)?(?:site|service|page) is|we are|we['’]re) (?:currently |temporarily )*(?:down for|under(?:going)?|performing) (?:scheduled )?maintenance",
    '(?:this|the|our) (?:web)?(?:site|service|server|page) is (?:currently|temporarily) (?:unavailable|unable)',
    'upstream connect error|no healthy upstream|error establishing a database connection|fatal error: ',
  ],
);

export const NOT_FOUND = notice(
  [
    '(?:http )?(?:error )?4(?:04|10)(?: error)?|(?:(?:page|file|article|document|content) )?not found|no such page',
    `(?:this |that |the )?page (?:(?:could|can|was)${NOT} (?:be )?found|does${NOT} exist|no longer exists|is missing)`,
    'nothing (?:found|here)|seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada',
    'página não encontrada|pagina non trovata|страница не найдена|ページが見つかりません|页面(?:未找到|不存在)',
  ],
  [
    String.raw`(?:the|this|that) (?:requested )?(?:page|url|article|document)(?: you(?:['’]re| are| were)? (?:looking for|requested)| \S*/\S*)? (?:(?:could|can|was)${NOT} (?:be )?found|does${NOT} exist|no longer exists)`,
    `we (?:could|can)${NOT} (?:seem to )?find (?:the|that|this|what) (?:page|article|you)`,
  ],
);

/** The most text that a notice has: with a stock title or its own markup, and with only a stock sentence. */
const LONGEST_NOTICE = 1200;
const LONGEST_NAMED = 500;
const LONGEST_BARE = 250;

export interface Candidate {
  page: Extraction;
  text: PageText;
  url: string;
  before?: PageText;
}

export function isNamed({ names }: PageText, { name }: Notice): boolean {
  return names.some((text) => text.length < 200 && name.test(text));
}

/** A sign counts only if it is new: a page that has always shown it is about it. */
function signs({ text, before, url }: Candidate, kind: Notice): { named: boolean; said: boolean; length: number } {
  const isOwnName = before ? isNamed(before, kind) : isAddressedAs(url, text, kind);
  const length = text.isStructured ? Number.POSITIVE_INFINITY : text.plain.length;
  const said =
    length < LONGEST_NOTICE && kind.sentence.test(text.plain) && !(before && kind.sentence.test(before.plain));
  return { named: isNamed(text, kind) && !isOwnName, said: said && (!!before || !isOwnName), length };
}

/** `/errors/503` headed "503 Service Unavailable" documents that error; `/404.html` is the thing itself. */
function isAddressedAs(url: string, { names }: PageText, kind: Notice): boolean {
  const path = new URL(url).pathname.toLowerCase();
  if (/^\/(\d{3}|log-?in|sign-?in)(\.html?|\/)?$/.test(path)) return false;
  const words = names
    .filter((text) => kind.name.test(text))
    .flatMap(
      (text) =>
        text
          .toLowerCase()
          .split(/ [|–—·] /)[0]
          ?.match(/[a-z]{4,}|\d{3}/g) ?? [],
    );
  const last = path.split('/').findLast(Boolean) ?? '';
  return words.some((word) => word !== 'page' && last.includes(word));
}

export function readsAs(candidate: Candidate, kind: Notice): boolean {
  const { named, said, length } = signs(candidate, kind);
  return (named && (said || length < LONGEST_NAMED)) || (said && length < LONGEST_BARE);
}

export function isChallenge(candidate: Candidate): boolean {
  const { botCheck, shell } = candidate.page.signals;
  const { named, said, length } = signs(candidate, CHALLENGE);
  if (botCheck === 'wall') return length < LONGEST_NOTICE || named;
  if (botCheck === 'captcha' && length < LONGEST_NOTICE && (named || said)) return true;
  // "Access denied" alone is an error, which a person may accept; a challenge never can be.
  const isStock = named && !isNamed(candidate.text, ERROR) && (shell || length < LONGEST_BARE);
  return isStock || (said && (named || length < LONGEST_BARE));
}

export function isLogin(candidate: Candidate): boolean {
  const { page, text } = candidate;
  const { named, said, length } = signs(candidate, LOGIN);
  if (page.signals.password && length < LONGEST_NOTICE && (said || isNamed(text, LOGIN))) return true;
  const hasSentences = text.plain.split('\n').some((line) => line.length > 60 || /\w\.$|\d/.test(line));
  if (page.signals.password && length < LONGEST_BARE && !hasSentences) return true;
  return (said && length < (named ? LONGEST_NAMED : LONGEST_BARE)) || (named && length < LONGEST_BARE && !hasSentences);
}
