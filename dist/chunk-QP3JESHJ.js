import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{nameOf,oneLine,textExtraction,verbatim,without}from"./chunk-55AGP6UL.js";var SPECIAL=/[\\`[\]~]|(?<! )\*|\*(?! )|(?<![\p{L}\d])_|_(?![\p{L}\d])|<(?!=? )|&(?=#?\w+;)/gu,MAYBE_SPECIAL=/[\\`[\]~*_<&]/;function escapeText(text){return MAYBE_SPECIAL.test(text)?text.replace(SPECIAL,"\\$&"):text}function escapeLineStart(line){return line.replace(/^(?:#{1,6}(?= |$)|>|[-+*](?= |$)|-(?=[- ]+$))/,"\\$&").replace(/^(\d{1,9})([.)])(?= |$)/,"$1\\$2")}function longestBacktickRun(text){return(text.match(/`+/g)??[]).reduce((longest,run)=>Math.max(longest,run.length),0)}function codeSpan(code){
let ticks="`".repeat(longestBacktickRun(code)+1),padding=code.startsWith("`")||code.endsWith("`")?" ":"";return ticks+padding+code+padding+ticks}function codeFence(code,language=""){let fence="`".repeat(Math.max(3,longestBacktickRun(code)+1));return`${fence}${language}
${code}
${fence}`}function destination(url){return url.replace(/[\s<>`|\\]/g,encodeURIComponent).replace(/[()]|&(?=#?\w+;)/g,"\\$&")}function prefixLines(text,first,rest){return text.split(`
`).map((line,index)=>line?(index?rest:first)+line:rest.trimEnd()).join(`
`)}function joinBlocks(blocks){return blocks.length?`${blocks.join(`

`).normalize()}
`:""}var LONGEST_TITLE=100,BULLET=/^ {0,3}(?:[-*+•]|(\d{1,8})[.)]) +/;function extractPlainText(source,url,ignore){let blocks=without(verbatim(source),ignore).split(`
`).map(line=>line.trimEnd()).join(`
`).split(/\n{2,}/).map(block=>block.split(`
`).filter(Boolean)).filter(block=>block.length),opening=oneLine(blocks[0]?.[0]??""),title=new RegExp("\\p{L}","u").test(opening)&&opening.length<=LONGEST_TITLE?opening:nameOf(url);return textExtraction(title,joinBlocks(blocks.map(writeBlock)),[])}function paragraph(text){return escapeLineStart(escapeText(oneLine(text)))}function writeBlock(lines){let[first="",second=""]=lines;return lines.length===2&&/^(={3,}|-{3,})$/.test(second)?`${second.startsWith("=")?"#":"##"} ${paragraph(first)}`:BULLET.test(
first)?lines.join(`
`).split(/\n(?= {0,3}(?:[-*+•]|\d{1,8}[.)]) )/).map(writeItem).join(`
`):new Set(lines.map(line=>line.search(/\S/))).size>1||/^( {4}|\t)/.test(first)||lines.some(line=>/\S( {3}|\t)/.test(line))?codeFence(lines.join(`
`)):paragraph(lines.join(" "))}function writeItem(item){let number=BULLET.exec(item)?.[1];return`${number?`${number}.`:"-"} ${paragraph(item.replace(BULLET,""))}`}export{escapeText,escapeLineStart,codeSpan,codeFence,destination,prefixLines,joinBlocks,extractPlainText,paragraph};
