import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{convertPuppeteerChannelToBrowsersChannel}from"./chunk-CIUZJ3CB.js";import"./chunk-NT46QHDN.js";import"./chunk-NWGWSHLA.js";export{convertPuppeteerChannelToBrowsersChannel};
