import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claude } from '../../src/clients/claude.ts';
import { errorLines } from '../../src/hooks/error-lines.ts';
import { emptyMemory, forgetDeliveries } from '../../src/hooks/memory.ts';
import { Message } from '../../src/hooks/message.ts';
import { addMaybeLine } from '../../src/hooks/prompt.ts';
import { kindOfPrompt } from '../../src/hooks/prompt-kind.ts';
import { open } from '../support/drive.js';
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

test("an error's message among the asks of a decision brings it", async () => {
  const asks = ['No space left on device'];
  const project = scratchProject({ ...STORE, 'decisions/D5.md': markdown({ title: 'journal 부터 비운다', asks }) });
  const error = 'cp: error writing b: No space left on device';
  expect((await conversation(project, 'claude').output('cp a b', error, 1)).ids).toEqual(['D5']);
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
  ['git -C site log -p', 'ERROR: denied', false],
  ['npm test', '12 passed, 0 failed, 0 errors', false],
  ['ls', 'error.log error-page.html', false],
])('with no exit code, whether `%s` printing %j is an error: %s', (command, text, isError) => {
  expect(errorLines(command, { text: `first\n${text}\nlast`, hasFailed: undefined })).toHaveLength(isError ? 1 : 0);
});

test('near misses come for a request, and not for a remark with the same words', async () => {
  const chat = conversation(fixtureProject('ops'));
  expect((await chat.prompt('thanks, the cache looks good')).text).not.toContain('Maybe:');
  expect((await chat.prompt('why is the cache odd')).text).toMatch(/^Maybe: D\d+ /m);
});

test('near misses are each named once, and take at most 600 tokens until the next briefing', async () => {
  const { workgraph, place } = open(fixtureProject('ops')).session;
  await workgraph.refresh();
  const memory = emptyMemory();
  const next = () => {
    const message = new Message({ event: { client: claude }, place }, workgraph, memory, true);
    addMaybeLine(message, workgraph.graph.all('decision'));
    return /Maybe: [^"]*/.exec(message.output())?.[0] ?? '';
  };
  const lines = Array.from({ length: 12 }, next);
  const ids = lines.join('\n').match(/(?<=: | · )D\d+/g);
  expect([ids, lines.at(-1)]).toEqual([[...new Set(ids)], '']);
  expect(tokensOf(lines.join(''))).toBeGreaterThan(400);
  expect(tokensOf(lines.join(''))).toBeLessThanOrEqual(600);
  forgetDeliveries(memory);
  expect(next()).toBe(lines[0]);
});
