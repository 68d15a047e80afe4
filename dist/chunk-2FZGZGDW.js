import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{hash}from"node:crypto";function digest(data){return hash("sha256",data).slice(0,32)}function stableId(...parts){let hex=digest(JSON.stringify(parts));return`${hex.slice(0,8)}-${hex.slice(8,12)}-8${hex.slice(13,16)}-8${hex.slice(17,20)}-${hex.slice(20)}`}export{digest,stableId};
