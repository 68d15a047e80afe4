import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{sourceFolder}from"./chunk-3ITI5XH5.js";import{count,formatNumber}from"./chunk-SRV7PXQD.js";var CHANGE_KINDS=["added","changed","moved","removed"];function byKind(changes){let origins=new Set(changes.map(change=>change.movedFrom));return{added:changes.filter(change=>!change.before&&!change.movedFrom),changed:changes.filter(change=>change.before&&change.after),moved:changes.filter(change=>!change.before&&change.movedFrom),removed:changes.filter(change=>!change.after&&!origins.has(change.path))}}function tally(pages){return CHANGE_KINDS.filter(kind=>pages[kind].length>0).map((kind,index)=>`${index===
0?count(pages[kind].length,"page"):formatNumber(pages[kind].length)} ${kind}`).join(", ")}var CAUSE_TRAILER="Freshcorpus-Cause",LISTED=50;function commitMessage(source,changes,cause){let pages=byKind(changes),name=path=>path.slice(sourceFolder(source).length+1),lists=CHANGE_KINDS.filter(kind=>pages[kind].length>0).map(kind=>{let lines=pages[kind].slice(0,LISTED).map(({path,movedFrom})=>`  ${movedFrom?`${name(movedFrom)} -> `:""}${name(path)}`),more=pages[kind].length-LISTED;return[`${kind}:`,...lines,
...more>0?[`  and ${formatNumber(more)} more`]:[]].join(`
`)});return`${[`${cause==="rules"?`Re-extract ${source} under new rules`:`Update ${source}`}: ${tally(pages)}`,...lists,`${CAUSE_TRAILER}: ${cause}`].join(`

`)}
`}export{CHANGE_KINDS,byKind,tally,CAUSE_TRAILER,commitMessage};
