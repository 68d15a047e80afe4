import { describe, expect, test } from 'vitest';
import { markdownOf } from './support.ts';

const fence = (code: string, language = '') => `\`\`\`${language}\n${code}\n\`\`\``;
const table = (...rows: string[][]) =>
  [rows[0]!, rows[0]!.map(() => '---'), ...rows.slice(1)].map((row) => `| ${row.join(' | ')} |`).join('\n');
const cell = (html: string) => `<table><tr><th>Feature<th>Studio<tr><td>Export<td>${html}</table>`;
const cellIs = (text: string) => table(['Feature', 'Studio'], ['Export', text]);
const tabs = '**Gas**\n\nOpen the valve.\n\n**Wood**\n\nStack the logs.';

const CASES: Record<string, [name: string, html: string, markdown: string][]> = {
  code: [
    ['a line for each <br>', '<pre class="language-sh">fire<br>  --slow</pre>', fence('fire\n  --slow', 'sh')],
    [
      'a line for each element',
      '<pre><span class=line>a</span><span class=line></span><span class=line><span> </span>b</span></pre>',
      fence('a\n\n b'),
    ],
    ['lines that also end in a newline', '<pre><div>a</div>\n<div>b\n</div><div>c</div></pre>', fence('a\nb\nc')],
    [
      'numbers and a button inside',
      '<pre><button>Copy</button><span class=lineno>1 </span>x = 1</pre>',
      fence('x = 1'),
    ],
    [
      'numbers in a column',
      '<div class=highlight-c><table><tr><td class=linenos><pre>1\n2</pre><td class=code><pre>a;\nb;</pre></table></div>',
      fence('a;\nb;', 'c'),
    ],
    [
      'a table row for each line',
      '<table><tr><td class=blob-num>1<td class=blob-code>if x:<tr><td class=blob-num>2<td class=blob-code>  y</table>',
      fence('if x:\n  y'),
    ],
    ['no <pre>', '<div><code style="white-space: pre">a\n  b</code></div>', fence('a\n  b')],
    ['a fence within', '<pre>```\nx\n```</pre>', '````\n```\nx\n```\n````'],
    [
      'one sample in two languages',
      '<pre><code class=language-js>a</code><code class=language-ts>b</code></pre>',
      `${fence('a', 'js')}\n\n${fence('b', 'ts')}`,
    ],
    ['a comment token', '<pre><span class="hljs-comment"># cool first</span></pre>', fence('# cool first')],
    ['backticks in a span', '<code>`x`</code>', '`` `x` ``'],
  ],
  tabs: [
    [
      'by ARIA',
      '<div role=tablist><button role=tab aria-controls=a>Gas</button><button role=tab aria-controls=b>Wood</button></div><div id=a>Open the valve.</div><div id=b hidden>Stack the logs.</div>',
      tabs,
    ],
    [
      'by order',
      '<ul role=tablist><li role=tab>Gas<li role=tab>Wood</ul><div><div role=tabpanel>Open the valve.</div><div role=tabpanel hidden>Stack the logs.</div></div>',
      tabs,
    ],
    [
      'by anchor',
      '<ul class="nav nav-tabs"><li><a href=#a>Gas</a><li><a href=#b>Wood</a></ul><div id=a>Open the valve.</div><div id=b style="display:none">Stack the logs.</div>',
      tabs,
    ],
    [
      'by radio button',
      '<div class=tabs><input type=radio><label>Gas</label><input type=radio><label>Wood</label></div><div><p>Open the valve.<p>Stack the logs.</div>',
      tabs,
    ],
    ['closed details', '<details><summary>Gas</summary>Open the valve.</details>', '**Gas**\n\nOpen the valve.'],
    [
      'an accordion',
      '<h3><button aria-expanded=false>Is it hot?</button></h3><div hidden>Very.</div>',
      '### Is it hot?\n\nVery.',
    ],
  ],
  tables: [
    ['no header', '<table><tr><td>Cone<td>6<tr><td>Hold<td>10</table>', table(['', ''], ['Cone', '6'], ['Hold', '10'])],
    [
      'merged cells',
      '<table><tr><th rowspan=2>Clay<th colspan=2>Cone<tr><th>Low<th>High<tr><td rowspan=2>Red<td>1<td>2<tr><td colspan=2>3</table>',
      table(['Clay', 'Cone / Low', 'Cone / High'], ['Red', '1', '2'], ['Red', '3', '3']),
    ],
    ['blocks and pipes', cell('<p>a | b<ul><li><code>c|d</code></ul>'), cellIs('a \\| b<br>`c\\|d`')],
    ['a layout', '<table><tr><td><h2>Left</h2><td><p>Right</table>', '## Left\n\nRight'],
    ['text outside any cell', '<table>Stray<tr><th>A<th>B</table>', 'Stray\n\nA\n\nB'],
    [
      'ARIA roles',
      '<div role=table><div role=row><span role=columnheader>A</span><span role=columnheader>B</span></div><div role=row><span role=cell>1</span><span role=cell>2</span></div></div>',
      table(['A', 'B'], ['1', '2']),
    ],
    ['a labelled icon', cell('<svg aria-label="Included"><path d="M1"/></svg>'), cellIs('Included')],
    ['a tick by its class', cell('<i class="fa fa-check"></i>'), cellIs('Yes')],
    ['a cross by its class', cell('<svg class="lucide lucide-x"><path d="M1"/></svg>'), cellIs('No')],
    ['a cross by its file', cell('<img src="/i/cross.svg">'), cellIs('No')],
    ['a tick in an icon font', cell('<span class=material-icons>check</span>'), cellIs('Yes')],
    ['a tick as a character', cell('✓'), cellIs('Yes')],
    ['a cross in a list', '<ul><li><i class="icon-close"></i>Export</ul>', '- ✗ Export'],
  ],
  text: [
    ['a tag', '<p>Use &lt;b&gt; and &amp;amp;', 'Use \\<b> and \\&amp;'],
    ['Markdown', '<p># *a* [b](c)<p>1. x<p>- y<p>---', '\\# \\*a\\* \\[b\\](c)\n\n1\\. x\n\n\\- y\n\n\\---'],
    ['signs that need no escape', '<p>a * b &lt; max_heat', 'a * b < max_heat'],
    ['nested and touching emphasis', '<b>a <i>b</i></b><b> c </b>d', '**a *b* c** d'],
    ['a struck price', '<s>$29</s>$19', '~~$29~~$19'],
    ['powers and indices', '10<sup>3</sup> CO<sub>2</sub> 2<sup>n+1</sup> 1<sup>st</sup>', '10^3 CO_2 2^(n+1) 1st'],
    [
      'a definition list',
      '<dl><dt><b>slip</b> <code>n.</code><dd><p>Liquid clay.<p>Sticky.</dl>',
      '**slip `n.`**\n\nLiquid clay.\n\nSticky.',
    ],
    [
      'lists',
      '<ol start=9><li>a<ul><li>b</ul><li><p>c<pre>d</pre></ol>',
      '9. a\n   - b\n10. c\n\n    ```\n    d\n    ```',
    ],
    ['a quotation', '<blockquote><p>a<p>b<footer>Ann, 2020</footer></blockquote>', '> a\n>\n> b\n>\n> Ann, 2020'],
    [
      'a card',
      '<a href=../glaze><h3>Glaze</h3><p>Mix it.</p></a>',
      '### [Glaze](https://kiln.example/glaze)\n\nMix it.',
    ],
    ['a script link', '<p>Press <a href="javascript:go()">go</a>', 'Press go'],
    ['a permalink', '<h2 id=a>Heat<a href=#a class=headerlink>¶</a></h2>', '## Heat'],
    ['TeX', '<span class=math>\\(a_{1}*b\\)</span>', '$a_{1}*b$'],
    ['MathML', '<math><mfrac><mn>1</mn><mi>n</mi></mfrac></math>', '$\\frac{1}{n}$'],
    [
      'a streamed part',
      '<!--$?--><template id="B:1"></template>Wait<!--/$--><p>End</p><div hidden id="S:1"><p>Late</div>',
      'Late\n\nEnd',
    ],
  ],
  'content that looks like furniture': [
    ['a warning in an aside', '<h1>A</h1><aside>Wear gloves.</aside>', '# A\n\nWear gloves.'],
    [
      'a section on navigation',
      '<div id=pagination><h2>Pagination</h2><p>See <a href=/a>a</a>.</div>',
      '## Pagination\n\nSee [a](https://kiln.example/a).',
    ],
    [
      'telling classes',
      '<div class=card-header>Plan</div><p class=comment>Note</p><div class=cookie-table>Lasts a day</div>',
      'Plan\n\nNote\n\nLasts a day',
    ],
    ['a command called copy', '<h2>Copy</h2><p>Copy</p>', '## Copy\n\nCopy'],
    [
      'a last sentence like a colophon',
      '<h1>A</h1><p>Built with bricks, the kiln holds its heat for a whole day.',
      '# A\n\nBuilt with bricks, the kiln holds its heat for a whole day.',
    ],
    ['small print in a card', '<article><h2>Pro</h2><footer>$9 a month</footer></article>', '## Pro\n\n$9 a month'],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%s', async (_, html, markdown) => expect(await markdownOf(html)).toBe(markdown));
});

describe('a second fetch', () => {
  const email = (key: number) =>
    Buffer.from([key, ...Buffer.from('a@b.example').map((byte) => byte ^ key)]).toString('hex');

  test.each<[string, (n: number) => string]>([
    ['tracking', (n) => `<a href="/a?page=2&utm_source=${n}&PHPSESSID=${n}">a</a>`],
    ['a cache buster', (n) => `<img alt=a src="/a.png?v=${n}"><a href="/a.pdf?${n}">b</a>`],
    ['a signature', (n) => `<img alt=a src="/a?X-Amz-Signature=${n}&X-Amz-Date=${n}">`],
    ['kinds of space', (n) => `<p>a${n === 3 ? '&nbsp;' : '\n \u200b\u2009'}b`],
    ['generated names', (n) => `<p id=r${n} class=css-${n}>a <a href="#id${n}">b</a><script nonce=${n}></script>`],
    ['the e-mail key', (n) => `<span data-cfemail=${email(n)}>[email protected]</span>`],
    ['an age', (n) => `<p>By Ann · Edited <b>${n} days</b> ago<p>Text`],
    ['an age in a <time>', (n) => `<p>Text<p>Posted <time datetime=2020-01-01>${n} days ago</time>`],
    ['an age in a remark', (n) => `<p>Ann wrote this <time datetime=2020-01-01>${n} days ago</time>`],
    ['an age after a sentence', (n) => `<p>It works. Edited ${n} days ago.`],
    ['a date of update', (n) => `<p>Last updated on Mar ${n}, 2026<p>Text`],
    ['a copyright year', (n) => `<p>Text<p>© 202${n} Kiln`],
    ['a build stamp', (n) => `<p>Text<footer>Kiln v1.2.${n}</footer>`],
    ['a hidden token', (n) => `<p>Text<div hidden>${n}</div>`],
  ])('is the same despite %s', async (_, page) => {
    expect(await markdownOf(page(3))).toBe(await markdownOf(page(4)));
    expect(await markdownOf(page(3))).not.toBe('');
  });

  test.each<[string, (n: number) => string]>([
    ['a page parameter', (n) => `<a href="/a?page=${n}">a</a>`],
    ['a video', (n) => `<a href="/watch?v=${n}">a</a>`],
    ['indentation', (n) => `<pre>a\n${' '.repeat(n)}b</pre>`],
    ['a duration', (n) => `<p>Refunds take ${n} days`],
    ['an age within a sentence', (n) => `<p>Files modified ${n} days ago are purged.`],
    ['an age in a cell', (n) => cell(`${n} days ago`)],
    ['a nameless icon', (n) => cell(`<svg><path d="M${n}"/></svg>`)],
    ['a hidden price', (n) => `<p>Plan <span hidden>$${n}</span>`],
  ])('differs with %s', async (_, page) => expect(await markdownOf(page(3))).not.toBe(await markdownOf(page(4))));
});
