import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{retrieve}from"./chunk-Z7T3P2RS.js";import"./chunk-HU6CDVXK.js";import"./chunk-NWGWSHLA.js";export{retrieve};
