import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{DEFAULT_KEEP_ALIVE_INTERVAL_MS,DEFAULT_MAX_PAYLOAD_BYTES,NodeWebSocketTransport}from"./chunk-7F3GA2HX.js";import"./chunk-7GO7AJIZ.js";import"./chunk-7E7PXYHM.js";import"./chunk-NWGWSHLA.js";export{DEFAULT_KEEP_ALIVE_INTERVAL_MS,DEFAULT_MAX_PAYLOAD_BYTES,NodeWebSocketTransport};
