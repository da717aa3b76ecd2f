import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { errorLines } from '../../src/hooks/error-lines.ts';
import { kindOfPrompt } from '../../src/hooks/prompt-kind.ts';
import { fixtureProject, tokensOf } from '../support/fixtures.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { CALLS, conversation } from './conversation.js';

const STORE = {
  'config.yaml': 'budgets: {index: 0}\n',
  'decisions/D1.md': markdown(
    { title: 'Uploads are limited to 64m', when: ['413 Request Entity Too Large'] },
    'Raise it.',
  ),
  'decisions/D2.md': markdown({ title: 'Renew with acme.sh, not certbot' }, 'Port 80 is closed.'),
  'decisions/D3.md': markdown({ title: 'Snapshot first', keywords: ['volumes', '볼륨'] }, 'They hold uploads.'),
  'decisions/D4.md': markdown({ title: 'The Caddyfile is generated' }, 'Edit its template.'),
};
const ERROR = 'curl: (22) The requested URL returned error: 413 Request Entity Too Large';

describe.each(Object.keys(CALLS))('in %s', (client) => {
  const talk = () => conversation(scratchProject(STORE), client);

  test('an error brings the decision that explains it once, and the same words in a file bring nothing', async () => {
    const chat = talk();
    expect((await chat.output('cat notes.md', ERROR)).stdout).toBe('');
    expect((await chat.output('./report', 'Uploads are limited to 64m: 413 files sent')).stdout).toBe('');
    expect((await chat.output('./send', `Sending…\n${ERROR}`, 22)).ids).toEqual(['D1']);
    expect((await chat.output('./send', ERROR, 22)).stdout).toBe('');
  });

  test.each([
    ['ok do it', 'The disk is full. Shall I prune the docker volumes?'],
    ['그거 해줘', '디스크가 찼습니다. 볼륨을 정리할까요?'],
  ])('"%s" is read with the previous message, and thanks or a new request are not', async (prompt, proposal) => {
    const chat = talk();
    for (const other of ['thanks', 'no', 'what should I eat today']) {
      expect((await chat.answer(proposal)).stdout).toBe('');
      expect((await chat.prompt(other)).stdout).toBe('');
    }
    expect((await chat.prompt(prompt)).stdout).toBe('');
    await chat.answer(proposal);
    expect((await chat.prompt(prompt)).ids).toEqual(['D3']);
  });

  test('a command or a path brings a decision that names it, and everyday ones bring nothing', async () => {
    const chat = talk();
    for (const command of ['ls', 'grep -r certbot .', 'git commit -m "Drop certbot"', 'npm test']) {
      expect((await chat.shell(command)).stdout).toBe('');
    }
    expect((await chat.shell('sudo certbot renew')).ids).toEqual(['D2']);
    expect([(await chat.edit('src/a.js')).ids, (await chat.edit('deploy/Caddyfile')).ids]).toEqual([[], ['D4']]);
  });
});

test.each([
  ['claude', { type: 'assistant', message: { content: [{ type: 'text', text: 'Prune the volumes?' }] } }],
  ['codex', { type: 'response_item', payload: { role: 'assistant', content: [{ text: 'Prune the volumes?' }] } }],
  ['gemini', { type: 'gemini', content: 'Prune the volumes?' }],
])("after an interrupted turn, %s's previous message is read from its transcript", async (client, line) => {
  const project = scratchProject(STORE);
  const transcript_path = join(project.home, 'session.jsonl');
  writeFileSync(transcript_path, `${JSON.stringify(line)}\n{"type":"user","content":"yes"}\n{"cut`);
  expect((await conversation(project, client, { transcript_path }).prompt('yes')).ids).toEqual(['D3']);
});

test.each([
  [
    'follow-up',
    [
      'ok do it',
      '"yes, go ahead"',
      'great, go ahead',
      'option 2',
      '그거 해줘',
      '응',
      'ㅇㅇ 진행해',
      '2번으로 하자',
      'それでお願い',
    ],
  ],
  ['remark', ['', 'thanks!', 'ok thanks', 'no', 'the upload works now', '고마워', '배포 잘 됐네 ㅎㅎ', 'ありがとう']],
  [
    'request',
    [
      'fix the upload',
      'thanks, but the upload still fails',
      "no, don't do that",
      '사진이 안 올라가',
      '고마워 이제 백업 해줘',
    ],
  ],
])('these prompts are each a %s', (kind, prompts) => {
  expect(prompts.filter((prompt) => kindOfPrompt(prompt) !== kind)).toEqual([]);
});

test.each([
  ['nginx -t', 'nginx: [emerg] bind() to 0.0.0.0:80 failed (98: Address already in use)', true],
  ['mysql', 'ERROR 1040 (HY000): Too many connections', true],
  ['node a.js', '\x1b[31mTypeError: x is not a function\x1b[0m', true],
  ['curl -I a', 'HTTP/2 502', true],
  ['tail /var/log/nginx/error.log', '2026/01/05 [error] 7#7: client intended to send too large body', true],
  ['cat a && nginx -t', 'nginx: [emerg] unknown directive', true],
  ['cat a.py', 'ValueError: bad', false],
  ['git diff', '+ console.error("Error: permission denied")', false],
  ['npm test', '12 passed, 0 failed, 0 errors', false],
  ['ls', 'error.log error-page.html', false],
])('with no exit code, whether `%s` printing %j is an error: %s', (command, text, isError) => {
  expect(errorLines(command, { text: `first\n${text}\nlast`, hasFailed: undefined })).toHaveLength(isError ? 1 : 0);
});

test('near misses come for requests only, each once, and within 600 tokens until the next briefing', async () => {
  const project = fixtureProject('ops');
  const chat = conversation(project);
  const words = 'cache log port update image user file backup plugin header memory session rule limit database'.split(
    ' ',
  );
  const maybeAt = async (prompt) => /^Maybe: .*/m.exec((await chat.prompt(prompt)).text)?.[0] ?? '';
  const request = (word) => `something is odd about the ${word} in the garden shed, can you look`;
  for (const word of words) expect(await maybeAt(`thanks, the ${word} in the garden shed looks good`)).toBe('');
  const said = [];
  for (const word of [...words, ...words]) said.push(await maybeAt(request(word)));
  const ids = said.join('\n').match(/(?<=: | · )D\d+/g);
  expect(ids).toEqual([...new Set(ids)]);
  expect(tokensOf(said.join(''))).toBeGreaterThan(400);
  expect(tokensOf(said.join(''))).toBeLessThanOrEqual(600);
  await chat.start('compact');
  expect(await maybeAt(request(words[said.findIndex(Boolean)]))).not.toBe('');
});
