import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{LIMITS}from"./chunk-XJQAGA3K.js";import{FreshcorpusError}from"./chunk-6GKA5MCX.js";function nestedTooDeep(){return new FreshcorpusError("limit",`it nests more than ${LIMITS.nestingDepth} deep; leave it out with \`exclude\``)}export{nestedTooDeep};
