import type { Element } from 'domhandler';
import type { Signals } from '../extraction.ts';
import { isBlank } from './dom.ts';

const WALL_ID =
  /^(challenge-(form|running|stage|error-text)|cf-(challenge-running|please-wait|browser-verification)|px-captcha|anubis_challenge|sec-if-cpt-container)$/;
const WALL_SCRIPT =
  /_cf_chl_opt|captcha-delivery\.com|_Incapsula_Resource\?(CWUDNSAI|SWUDNSAI)|awswaf\.com.*\/captcha\.js|gokuProps|check\.ddos-guard\.net|sucuri_cloudproxy_js/;
const CAPTCHA = /(^| )(g-recaptcha|h-captcha|cf-turnstile)( |$)/;
const MOUNT_ID =
  /^_*(app|root|next|nuxt|gatsby|svelte|docusaurus|main|content|page|docs?|swagger-ui|redoc(-container)?|(react|vue|app)-(app|root))$/i;
const MOUNT_ELEMENT = /^(main|article|app-root|redoc|rapi-doc|elements-api|router-outlet)$/;
const WAITING =
  /^\W*(loading( [\w ]{1,30}(?=…|\.\.\.))?|please wait|one moment|fetching [\w ]{1,30}(?=…|\.\.\.))[\s.…*]*$/i;
const NEEDS_SCRIPT =
  /^.{0,60}(enable javascript|javascript (is |must be )(required|disabled|enabled)|without javascript)/i;
/** Less text than this, headings aside, is no more than a frame around what a script brings. */
const LONGEST_FRAME = 200;

/** Read before anything is erased. */
export function botCheckOf(elements: Element[], scripts: string[]): Signals['botCheck'] {
  const frames = elements.filter(({ name }) => name === 'iframe').map(({ attribs }) => attribs.src ?? '');
  if (
    elements.some(({ attribs }) => attribs.id && WALL_ID.test(attribs.id)) ||
    [...scripts, ...frames].some((script) => WALL_SCRIPT.test(script))
  )
    return 'wall';
  return elements.some(({ attribs }) => attribs.class && CAPTCHA.test(attribs.class)) ? 'captcha' : undefined;
}

/** Whether the page has an empty place that a script is to fill. Read before anything is erased. */
export function hasVacancy(elements: Element[], scripts: string[]): boolean {
  const fetching = scripts
    .filter((script) => /\bfetch\(|XMLHttpRequest/.test(script))
    .join()
    .slice(0, 100_000);
  let lookups = 50;
  return elements.some((element) => {
    const { name, attribs } = element;
    if (name === 'template') return /B:[\da-f]+$/.test(attribs.id ?? '');
    if (scripts.length === 0) return false;
    if (attribs['aria-busy'] === 'true') return true;
    if (MOUNT_ELEMENT.test(name)) return isBlank(element);
    if (!attribs.id || !/^(div|section|ul|tbody|table)$/.test(name) || element.children.length > 3 || !isBlank(element))
      return false;
    return (
      MOUNT_ID.test(attribs.id) ||
      (lookups-- > 0 && ["'", '"', '#'].some((mark) => fetching.includes(mark + attribs.id)))
    );
  });
}

export function isShell(markdown: string, hasScripts: boolean, vacancy: boolean): boolean {
  if (markdown.length > LONGEST_FRAME * 10 || markdown.includes('```')) return false;
  const lines = markdown
    .replace(/\]\(\S*\)/g, ']')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));
  const rest = lines.filter((line) => !WAITING.test(line) && !(hasScripts && NEEDS_SCRIPT.test(line)));
  const length = rest.join('').length;
  if (length >= LONGEST_FRAME) return false;
  if (rest.length < lines.length) return hasScripts || length === 0;
  return (hasScripts && (markdown === '' || WAITING.test(markdown))) || vacancy;
}
