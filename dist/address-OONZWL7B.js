import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{assertPublic,isPublicAddress,publicLookup}from"./chunk-2KLLK5KB.js";import"./chunk-EHYVVSWF.js";import"./chunk-6GKA5MCX.js";import"./chunk-SRV7PXQD.js";import"./chunk-NWGWSHLA.js";export{assertPublic,isPublicAddress,publicLookup};
