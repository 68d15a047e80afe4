import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{retrieve}from"./chunk-MGQ6DWZR.js";import"./chunk-XJQAGA3K.js";import"./chunk-U5TCEY7J.js";import"./chunk-SRV7PXQD.js";import"./chunk-BWN2UXXV.js";import"./chunk-NWGWSHLA.js";export{retrieve};
