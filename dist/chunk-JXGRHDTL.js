import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{MarkdownItCallable}from"./chunk-QLE4WU5R.js";var parser=new MarkdownItCallable({html:!0}).disable("reference"),WHOLLY_BOLD=/^\*\*(?!\[)(?:[^*\\]|\\.|\*(?!\*)){1,400}\*{2,3}$/s,ASIDE=/^\**(?:note|tip|hint|info|important|caution|warning|danger):?\**$/i;function readBlocks(markdown){let text=markdown.replace(/\r\n?/g,`
`),lines=text.split(`
`),tokens=[];parser.block.parse(text,parser,{},tokens);let starts=[],blocks=[],depth=0,opensItem=!1,add=(line,kind,label="",level=depth)=>{starts.push(blocks.length?line:0),blocks.push({kind,source:"",depth:level,opensItem,label}),opensItem=!1},tableLine=0,tableHeader="";return tokens.forEach(({type,map,tag,nesting},index)=>{let line=map?.[0]??0,inline=tokens[index+1]?.content??"";(tag==="li"||tag==="blockquote")&&(depth+=nesting),type==="list_item_open"?opensItem=!0:(type==="heading_open"||type===
"paragraph_open")&&ASIDE.test(inline)?add(line,"aside"):type==="heading_open"&&depth===0?add(line,"heading",inline,Number(tag[1])):type==="paragraph_open"&&depth===0&&WHOLLY_BOLD.test(inline)?add(line,"term",inline):type==="paragraph_open"||type==="heading_open"?add(line,"prose"):type==="fence"?add(line,"code",`${lines[line]}
`):type==="code_block"?add(line,"code"):type==="html_block"?add(line,"html"):type==="table_open"?(tableLine=line,tableHeader=`${lines[line]}
${lines[line+1]}
`,add(line,"row")):type==="tr_open"&&line>tableLine&&add(line,"row",tableHeader)}),!blocks.length&&text.trim()&&add(0,"prose"),blocks.forEach((block,index)=>{block.source=`${lines.slice(starts[index],starts[index+1]).join(`
`)}
`}),blocks}export{readBlocks};
