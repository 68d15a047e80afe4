import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser } from 'puppeteer-core';
import { FreshcorpusError, messageOf } from '../../base/errors.ts';
import type { Environment } from '../../config/types.ts';
import { LOCALE } from '../headers.ts';

/** Chrome comes first: on Ubuntu, and so on GitHub's runners, AppArmor lets only its sandbox start. */
const NAMES = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];
/** All that a browser needs of the environment, which also holds our secrets. */
const INHERITED =
  /^(PATH|HOME|TMPDIR|TE?MP|LD_LIBRARY_PATH|(XDG|FONTCONFIG|CHROME)_\w+|SYSTEM\w+|\w*APPDATA|USERPROFILE)$/i;

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // The browser has no network of its own: a request that we do not answer goes nowhere.
  '--proxy-server=http://nowhere.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--block-new-web-contents',
  '--js-flags=--max-old-space-size=512',
  `--lang=${LOCALE}`,
  `--accept-lang=${LOCALE},en`,
];

export function findBrowser(env: Environment): string | undefined {
  const named = env.FRESHCORPUS_BROWSER;
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean);
  const onPath = (name: string): string[] => folders.map((folder) => join(folder, name));
  if (named) return [named, ...onPath(named)].find(existsSync);
  const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA];
  return [
    ...NAMES.flatMap(onPath),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...WINDOWS_PROGRAMS.flatMap((program) => roots.flatMap((root) => (root ? join(root, program) : []))),
  ].find(existsSync);
}

export async function launchBrowser(env: Environment): Promise<Browser> {
  const executablePath = findBrowser(env);
  if (!executablePath) {
    const cause = env.FRESHCORPUS_BROWSER ? `there is none at ${env.FRESHCORPUS_BROWSER}` : 'none was found';
    throw new FreshcorpusError(
      'site',
      `it needs a browser and ${cause}: install Chrome or Chromium, or set FRESHCORPUS_BROWSER to its path`,
    );
  }
  const { launch } = await import('puppeteer-core');
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  try {
    return await launch({
      executablePath,
      // The browser exits when this pipe closes, however our process ends, and opens no debugging port.
      pipe: true,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      networkEnabled: false,
      env: { ...Object.fromEntries(inherited), TZ: 'UTC' },
      // As root, Chromium will not start with its sandbox.
      args: process.getuid?.() === 0 ? [...FLAGS, '--no-sandbox'] : FLAGS,
      ignoreDefaultArgs: ['--disable-popup-blocking'],
      // Tall, so that sections which load when scrolled into view do load.
      defaultViewport: { width: 1280, height: 8000 },
    });
  } catch (cause) {
    throw new FreshcorpusError(
      'site',
      `the browser ${executablePath} did not start (${messageOf(cause).split('\n')[0]}): ` +
        'set FRESHCORPUS_BROWSER to a Chrome or Chromium that can run here with its sandbox',
      { cause },
    );
  }
}
