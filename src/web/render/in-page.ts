// These functions are sent to the page as text. So they use nothing from outside themselves, and name no inner
// function, which a compiler might wrap in a helper of its own.

/** What a page shows at one moment. */
export interface Sight {
  loaded: boolean;
  /** Changes when the text does. */
  signature: number;
  /** Characters of text, furniture aside. */
  length: number;
  /** A spinner or a "Loading" is in view. */
  busy: boolean;
  /** Short timers that have yet to fire. */
  timers: number;
}

type Watched = Window & { freshcorpusTimers?: Set<unknown> };

/** Runs before the page's own scripts. */
export function prepare(): void {
  // Their requests would bypass us and fail. A page that finds neither does without.
  Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
  Reflect.deleteProperty(window, 'SharedWorker');

  const pending = new Set<unknown>();
  const seen = new Set<string>();
  const { setTimeout: set, clearTimeout: clear } = window;
  Object.assign(window, {
    freshcorpusTimers: pending,
    setTimeout(handler: TimerHandler, delay = 0, ...rest: unknown[]): number {
      const id = set(handler, delay, ...rest);
      if (delay < 100 || delay > 3000) return id;
      // A timer that is set again and again is a poll or an animation.
      const key = `${delay} ${handler}`;
      if (!seen.has(key)) {
        pending.add(id);
        set(() => pending.delete(id) && seen.add(key), delay);
      }
      return id;
    },
    clearTimeout(id?: number): void {
      pending.delete(id);
      clear(id);
    },
  });
}

export function look(): Sight {
  const unseen = 'script, style, noscript, template';
  const furniture = 'nav, aside, footer, body > header, [role=navigation], [role=banner], [role=contentinfo]';
  const spinner =
    '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], .loader';
  const main = document.querySelector('main, [role=main]');
  const timers = (window as Watched).freshcorpusTimers?.size ?? 0;
  const sight = { loaded: document.readyState !== 'loading', signature: 0, length: 0, busy: false, timers };
  const stack: [Node, boolean][] = document.body ? [[document.body, !main]] : [];
  for (let item = stack.pop(); item; item = stack.pop()) {
    const [node, inContent] = item;
    if (node instanceof Text) {
      const text = node.data.trim();
      for (let at = 0; at < text.length; at++) sight.signature = (sight.signature * 31 + text.charCodeAt(at)) | 0;
      if (/^(loading|please wait)(\W*|[\w ]{1,30}(…|\.\.\.))$/i.test(text)) {
        sight.busy ||= inContent && Boolean(node.parentElement?.checkVisibility());
      } else if (inContent) sight.length += text.length;
    } else if (node instanceof Element && !node.matches(unseen)) {
      const content = node === main || (inContent && !node.matches(furniture));
      sight.busy ||=
        content && node.matches(spinner) && node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
      for (const child of [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])]) stack.push([child, content]);
    }
  }
  return sight;
}

/** The page as a reader sees it: open shadow trees stand in their hosts, and slots give way to what fills them. */
export function serialize(maxLength: number): { html?: string; url: string } {
  // In a document with no window, copying runs no constructor and loads nothing.
  const inert = document.implementation.createHTMLDocument();
  const root = inert.importNode(document.documentElement);
  const stack: [Node, Node][] = [[document.documentElement, root]];
  for (let item = stack.pop(); item; item = stack.pop()) {
    const [node, copy] = item;
    for (const child of ((node as Element).shadowRoot ?? node).childNodes) {
      const isSlot = child instanceof HTMLSlotElement && child.getRootNode() !== document;
      for (const shown of isSlot ? child.assignedNodes({ flatten: true }) : [child]) {
        if (shown.nodeName !== 'NOSCRIPT') stack.push([shown, copy.appendChild(inert.importNode(shown))]);
      }
    }
  }
  const html = `<!doctype html>${root.outerHTML}`;
  return { html: html.length > maxLength ? undefined : html, url: location.href };
}
