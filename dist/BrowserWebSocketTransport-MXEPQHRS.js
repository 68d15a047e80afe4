import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{BrowserWebSocketTransport}from"./chunk-C3H3BXVI.js";import"./chunk-7E7PXYHM.js";import"./chunk-NWGWSHLA.js";export{BrowserWebSocketTransport};
