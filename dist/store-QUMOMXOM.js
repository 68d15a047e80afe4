import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{LocalStore}from"./chunk-SJ4EBSRD.js";import"./chunk-7E7VNZQJ.js";import"./chunk-2FZGZGDW.js";import"./chunk-6GKA5MCX.js";import"./chunk-SRV7PXQD.js";import"./chunk-HU6CDVXK.js";import"./chunk-NWGWSHLA.js";export{LocalStore};
