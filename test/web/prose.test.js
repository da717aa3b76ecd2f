import { expect, test } from 'vitest';
import { markdown, scratchProject } from '../support/scratch.js';
import { serve } from './serving.js';

/** The rendered body of a decision, on one line: `p(text)` for an element, and `<target>(text)` for a link. */
async function rendered(body) {
  const files = {
    'decisions/D1.md': markdown({ title: 'One' }, body),
    'decisions/D2-two.md': '# Two',
    'topics/tls.md': '# TLS',
  };
  const record = await (await serve(scratchProject(files))).get('record', { ref: 'D1' });
  return record.body.map(outline).join(' ');
}

function outline(node) {
  if (typeof node === 'string') return node;
  if (node.type === 'check') return node.checked ? '☑' : '☐';
  const target = node.url ?? (node.item && (node.item.kind ? node.item.ref : 'missing'));
  return `${target ? `<${target}>` : (node.tag ?? node.type)}(${node.text ?? node.children.map(outline).join('')})`;
}

test.each([
  ['# One\n## 목표\n**굵게** and `code`', 'h3(목표) p(strong(굵게) and code(code))'],
  ['- [x] done\n- [ ] left', 'ul(li(☑p(done))li(☐p(left)))'],
  ['| a |\n|---|\n| 1 |', 'table(tbody(tr(th(a))tr(td(1))))'],
  ['3~5분, 10~20개', 'p(3~5분, 10~20개)'],
  [
    '[[d2]]를 [[TLS|인증서]] [[D9]] `[[D2]]` [[ -f x ]]',
    'p(<D2>(d2)를 <tls>(인증서) <missing>(D9) code([[D2]]) [[ -f x ]])',
  ],
  ['[[D2]](참고) [[D2#Why]]', 'p(<D2>(D2)(참고) <D2>(D2#Why))'],
  ['[a]\n\n[a]: https://example.com/first\n[a]: https://example.com/second', 'p(<https://example.com/first>(a))'],
  ['[two](D2-two.md) [conf](../a.conf)', 'p(<D2>(two) conf (code(../a.conf)))'],
  ['[docs][1]\n\n[1]: https://example.com/a', 'p(<https://example.com/a>(docs))'],
  ['![chart](https://example.com/a.png)', 'p(<https://example.com/a.png>(Image: chart))'],
  ['<script>run()</script>\n\n<!-- mine -->', 'p(<script>run()</script>) p(comment(<!-- mine -->))'],
])('%j is rendered', async (body, expected) => {
  expect(await rendered(body)).toBe(expected);
});

test('only web and mail addresses become links', async () => {
  const urls = [
    'javascript:run()',
    'JaVaScRiPt:run()',
    'java&#9;script:run()',
    'data:text/html,x',
    'file:///a',
    '//example.com',
    '/x',
  ];
  const text = await rendered(
    urls.map((url, at) => `[a](${url}) ![b](${url}) [c][${at}]\n\n[${at}]: ${url}`).join('\n\n'),
  );
  expect(text).toContain('a (code(javascript:run()))');
  expect(text).not.toContain('<');
});

test('a pasted log is shown whole as plain text, and the sections around it are still formatted', async () => {
  const log = '2026-01-05 [warn] *12 upstream_timed_out <127.0.0.1>\n'.repeat(20_000);
  const text = await rendered(`## Log\n${log}## Outcome\n**Fixed**`);
  expect(text.replace(log, 'LOG').replaceAll('\n', '')).toBe('h3(Log) plain(LOG) h3(Outcome) p(strong(Fixed))');
});

test.each([
  ['quotes', `${'>'.repeat(20_000)} end`],
  ['emphasis', `${'*a **b '.repeat(3000)}end${' b** a*'.repeat(3000)}`],
  ['brackets', `${'[a]('.repeat(11_000)}end`],
])('thousands of nested %s lose no text', async (_name, body) => {
  expect(await rendered(body)).toContain('end');
});
