import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toWikitext } from '../../src/exporters/mediawiki/wikitext.ts';
import { ctxstore } from '../support/drive.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';
import { run } from './run.js';

const convert = (text) => toWikitext(text, (link) => (link.includes('D1') ? 'Ops/D1' : undefined));
const LOG = '2026-01-05 [error] *12 upstream_timed_out <x> {{y}} http://a.example/_b\n'.repeat(15_000);

test.each([
  ['# A\n### B', '== A ==\n\n=== B ==='],
  ['**b** *i* ~~s~~ ***both***', "'''b''' ''i'' <s>s</s> <i>'''both'''</i>"],
  ['- [x] a\n  1. b\n- [ ] c', '* ☑ a\n*# b\n* ☐ c'],
  ['3. a', '<ol start="3">\n<li>\na\n</li>\n</ol>'],
  [
    '| a |\n|--:|\n| `x\\|y` |',
    '{| class="wikitable"\n! style="text-align: right" | a\n|-\n| style="text-align: right" | <code>x&#124;y</code>\n|}',
  ],
  ['[[D1|rule]] [it](D1.md) [[D2]]', '[[Ops/D1|rule]] [[Ops/D1|it]] &#91;&#91;D2&#93;&#93;'],
  ['[a][b]\n\n[b]: https://example.com/?a&b', '[https://example.com/?a&amp;b a]'],
  ['[a](javascript:x)', 'a (<code>javascript&#58;x</code>)'],
  ['a <!-- private --> b `<!-- code -->`', 'a b <code>&lt;!-- code --&gt;</code>'],
  ['; a\n: b', '&#59; a : b'],
  ["it's proxy_pass", "it's proxy_pass"],
])('%j becomes %j', (typed, expected) => {
  expect(convert(typed)).toBe(expected);
});

test.each([
  ['pasted', LOG],
  ['fenced', `\`\`\`\n${LOG}\`\`\`\n`],
])('a %s log of 1 MB is kept whole and unparsed, and the text around it is converted', (_, log) => {
  const wikitext = convert(`**Before**\n## Log\n${log}\n## After\n[[D1]]`);
  expect(wikitext.slice(0, 46)).toBe("'''Before'''\n\n== Log ==\n\n<pre>\n2026-01-05 [err");
  expect(wikitext.slice(-37)).toBe('_b\n</pre>\n\n== After ==\n\n[[Ops/D1|D1]]');
  expect(wikitext.split('upstream')).toHaveLength(15_001);
});

test('markup nested too deeply is shown as it was typed', () => {
  expect(convert(`${'>'.repeat(200)} a`)).toBe(`<pre>\n${'&gt;'.repeat(200)} a\n</pre>`);
});

test('standard output holds the XML alone, and warnings go to standard error', async () => {
  const project = scratchProject({
    'decisions/D1.md': '# Log in\npassword: hunter2hunter2',
    'decisions/D2.md': '---\ntopics: [tls\n---\n',
  });
  const { status, stdout, stderr } = await ctxstore(project, ['export', 'mediawiki']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^<\?xml[\s\S]*<\/mediawiki>\n$/);
  expect(stderr).toMatch(/D1 seems to hold a password[\s\S]*D2\.md/);
});

test("comments, the person's own keys, attachments' contents and host-wide records stay private", async () => {
  const project = scratchProject({
    'tasks/T1/task.md': markdown({ owner: 'private', topics: ['ssh'] }, 'See [[global:D1]]. <!-- private -->'),
    'tasks/T1/log.mac.md': '- 2026-01-05 note: shown <!-- private -->\n',
    'tasks/T1/files/a.txt': 'private',
  });
  writeFiles(join(project.home, '.ctxstore/.workgraph'), {
    'decisions/D1.md': markdown({ title: 'Private rule', topics: ['ssh', 'private'] }),
  });
  const { text } = await run(project, 'export_mediawiki');
  expect(text).toMatch(/a\.txt[\s\S]*shown/);
  expect(text).not.toMatch(/private/i);
  expect((await run(project, 'export_mediawiki', { global: true })).text).toContain('Private rule');
});

test('--out writes a file, but not in a store or over a folder', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': '# One' });
  const write = (out) => run(project, 'export_mediawiki', { out, prefix: 'Talk: a/b' });
  const { result, warnings } = await write('dump.xml');
  expect(warnings).toEqual([expect.stringContaining('Titles start with "Talk-a-b"')]);
  expect(result).toEqual({ pages: 2, file: join(project.root, 'dump.xml') });
  expect(readFileSync(join(project.root, 'dump.xml'), 'utf8')).toContain('<title>Talk-a-b/T1</title>');
  expect((await write('.workgraph/tasks/T1/task.md')).text).toContain('inside a store');
  expect((await write('.')).text).toContain('not a regular file');
});
