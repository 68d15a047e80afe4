import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{LocalStore}from"./chunk-ZW2KPBHB.js";import"./chunk-NI75APWD.js";import"./chunk-2FZGZGDW.js";import"./chunk-6GKA5MCX.js";import"./chunk-SRV7PXQD.js";import"./chunk-BWN2UXXV.js";import"./chunk-NWGWSHLA.js";export{LocalStore};
