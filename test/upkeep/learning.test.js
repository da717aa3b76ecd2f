import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readResource } from '../../src/mcp/resources.ts';
import { findPlace } from '../../src/store/place.ts';
import { countServed } from '../../src/store/usage.ts';
import { findLastingRule } from '../../src/triggers/lasting-rules.ts';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { findings, hook, runPrinted } from './support.js';

const RULE = '다시는 apt upgrade 멋대로 하지마. 기억해';
const prompt = (project, text) => hook(project, 'UserPromptSubmit', { prompt: text });
const briefing = (project) => hook(project, 'SessionStart', { session_id: 'next', source: 'startup' });
const textUnder = (cwd) =>
  fastGlob
    .sync('**', { cwd, dot: true, absolute: true })
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');

test.each([
  RULE,
  '앞으로 커밋 메시지는 한국어로 써줘',
  '배포 전에는 항상 백업부터 해',
  '이제부터 포트는 nftables 로만 열어',
  '절대 운영 DB 에 직접 쓰지 마세요',
  'Never run apt upgrade without asking me.',
  'please always use pnpm in this repo',
  'From now on, tag every release.',
  "Don't touch the firewall again.",
  'The staging port is 8081. Remember that.',
  '앞으로 주석은 영어로',
  '앞으론 force push 하지마',
  '두 번 다시 main 에 푸시하지 마',
  '담부터는 물어보고 지워',
  '잊지마 DB 는 5433 이야',
  '로그는 항상 /var/log/app 에 남겨야지',
  '앞으로는 커밋 전에 물어봐줄래?',
  'no, we never use yarn here',
  'Never, ever force-push',
  'Make sure you always run lint',
  'Use pnpm, always.',
  'from now on, can you use pnpm?',
  '今後は必ずテストを実行してください。',
])('%s lays down a rule', (text) => expect(findLastingRule(text)).toBe(text));

test.each([
  'nginx always returns 502 after a deploy',
  'the cron job never runs',
  'never mind, go on',
  'Always fails on the second try',
  'do you remember the port?',
  'Should we always pin versions?',
  '어제 바꾼 설정 기억해?',
  '항상 502 가 떠',
  '앞으로 3일 동안 로그 좀 봐줘',
  '항상 502 뜨는데 좀 봐줘',
  '매번 로그인 풀리는데 고쳐줘',
  '절대 경로로 바꾸면 안 돼',
  '지금부터 배포 시작해',
  'it seems to always fail on arm',
  'change pull policy to always and restart',
  'we always get a timeout',
  "don't run it again yet",
  'fix this:\n```\n// never call this twice\n```',
])('%s does not', (text) => expect(findLastingRule(text)).toBeUndefined());

test('only the sentence of the rule is kept', () => {
  expect(findLastingRule('Fix the login page. And never push to main again. Thanks')).toBe(
    'And never push to main again.',
  );
});

test('a rule that was not saved waits outside the store, until its command is run', async () => {
  const project = scratchProject();
  expect(await prompt(project, RULE)).toContain('seems to state a lasting rule');
  expect(await hook(project, 'Stop')).toBe('');
  expect(await briefing(project)).toContain(`The person said "${RULE}"`);
  await ctxstore(project, ['tidy', '--save']);
  expect(textUnder(project.root)).not.toContain('apt upgrade');
  const [{ command }] = await findings(project, 'correction');
  expect((await runPrinted(project, command.replace('TEXT', 'upgrading'))).stdout).toContain(`[D1] ${RULE}`);
  expect(await findings(project, 'correction')).toEqual([]);
});

test('a rule that the agent saved does not wait, and one of an interrupted turn does', async () => {
  const project = scratchProject();
  await prompt(project, RULE);
  await open(project).call('save_decision', { title: 'Ask before upgrading packages' });
  await hook(project, 'Stop');
  expect(await briefing(project)).not.toContain('The person said');
  await prompt(project, 'Never push to main.');
  const [{ key, text }, ...others] = await findings(project, 'correction');
  expect([text, others]).toEqual([expect.stringContaining('Never push to main.'), []]);
  await ctxstore(project, ['tidy', '--dismiss', key]);
  expect(await findings(project, 'correction')).toEqual([]);
  expect(textUnder(project.root)).not.toContain('push to main');
});

test.each([
  [RULE, 'Thumbnails are WebP', 1],
  ['Always tag releases', 'Always use tabs', 1],
  ['앞으로 커밋 메시지는 한국어로 써줘', 'Write commit messages in Korean', 0],
  ['never do that again', 'Ask before a reboot', 0],
])('after %s, saving "%s" leaves %i waiting', async (rule, title, waiting) => {
  const project = scratchProject();
  await prompt(project, rule);
  await open(project).call('save_decision', { title });
  await hook(project, 'Stop');
  expect(await findings(project, 'correction')).toHaveLength(waiting);
});

test('a rule that waits is settled by a later decision in other words, but not by one shared word', async () => {
  const project = scratchProject();
  await prompt(project, 'From now on always run phpstan before committing');
  await hook(project, 'Stop');
  await open(project).call('save_decision', { title: 'Commits are signed' });
  expect(await briefing(project)).toContain('The person said');
  await open(project).call('save_decision', { title: 'phpstan must pass', when: ['커밋할 때'] });
  expect(await findings(project, 'correction')).toEqual([]);
});

test('a waiting rule can be made always-on, and a command pasted with its placeholder says so', async () => {
  const project = scratchProject();
  await prompt(project, '항상 존댓말로 답해줘');
  const [{ command, alternatives }] = await findings(project, 'correction');
  await runPrinted(project, alternatives[0]);
  expect(await briefing(project)).toContain('Always in force:\n[D1] 항상 존댓말로 답해줘');
  const { stdout, stderr } = await runPrinted(project, command);
  expect(stdout + stderr).toContain("TEXT in tidy's command stands for your own words");
});

const REQUEST = "the shop's pictures won't appear";
const missedProject = () =>
  scratchProject({ 'decisions/D1.md': markdown({ title: 'Flush opcache', keywords: ['opcache'] }, 'After a deploy.') });

test.each([
  ['read_records', () => ({ tool_name: 'mcp__ctxstore__read_records', tool_input: { ids: ['d1'] } })],
  ['show', () => ({ tool_name: 'Bash', tool_input: { command: 'ctxstore show D1' } })],
  ['its file', ({ store }) => ({ tool_name: 'Read', tool_input: { file_path: join(store, 'decisions/D1.md') } })],
])('a prompt that missed a decision read through %s is offered as its asks', async (_, call) => {
  const project = missedProject();
  await prompt(project, REQUEST);
  await hook(project, 'PostToolUse', call(project));
  const [{ command }] = await findings(project, 'miss');
  await runPrinted(project, command);
  expect(await findings(project, 'miss')).toEqual([]);
  expect((await open(project).call('get_context', { query: REQUEST })).ids).toEqual(['D1']);
});

const readD1 = { tool_name: 'mcp__ctxstore__read_records', tool_input: { ids: ['D1'] } };

test('a miss counts after a briefing that held every decision, and when the agent finds it by its own words', async () => {
  const found = {
    tool_name: 'mcp__ctxstore__get_context',
    tool_input: { query: REQUEST, terms: 'opcache' },
    tool_response: [{ type: 'text', text: '[D1] Flush opcache\nAfter a deploy.' }],
  };
  for (const call of [readD1, found]) {
    const project = missedProject();
    expect(await hook(project, 'SessionStart', { source: 'startup' })).toContain('After a deploy.');
    await prompt(project, REQUEST);
    await hook(project, 'PostToolUse', call);
    expect(await findings(project, 'miss')).toMatchObject([{ ids: ['D1'] }]);
  }
});

test('what is read for the queue, or mentioned by the person, is no miss', async () => {
  const project = missedProject();
  await prompt(project, '/mcp__ctxstore__tidy');
  await hook(project, 'PostToolUse', readD1);
  await prompt(project, 'clean up the old records');
  await hook(project, 'PostToolUse', { tool_name: 'mcp__ctxstore__tidy', tool_input: {} });
  await hook(project, 'PostToolUse', readD1);
  const { call, session } = open(project);
  await call('get_context', { query: REQUEST });
  await call('tidy', {});
  await call('read_records', { ids: ['D1'] });
  await call('get_context', { query: REQUEST });
  await readResource(session, 'record://D1');
  expect(await findings(project, 'miss')).toEqual([]);
});

test('without hooks, the query of get_context stands for the prompt, and what it brought is no miss', async () => {
  const project = missedProject();
  const { call } = open(project);
  for (const query of ['is opcache enabled', 'tell me about D1 please', REQUEST]) {
    await call('get_context', { query });
    await call('read_records', { ids: ['D1'] });
  }
  expect((await findings(project, 'miss')).map(({ text }) => text)).toEqual([
    `D1 "Flush opcache", read after "${REQUEST}"`,
  ]);
});

test('the counts show decisions that always come, and after a month those that never do', async () => {
  const rule = (title) => markdown({ title, keywords: [title], created: '2020-01-01' });
  const project = scratchProject({ 'decisions/D1.md': rule('server'), 'decisions/D2.md': rule('fax') });
  const { call } = open(project);
  const kinds = async () => (await findings(project)).map(({ kind, ids }) => `${kind} ${ids}`);
  for (let times = 0; times < 51; times++) await call('get_context', { query: 'server' });
  for (let times = 0; times < 49; times++)
    countServed(findPlace({ cwd: project.root, env: project.env }), 'request', []);
  expect(await kinds()).toEqual(['always-served D1']);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 86_400_000 });
  onTestFinished(() => vi.useRealTimers());
  expect(await kinds()).toEqual(['always-served D1', 'never-served D2']);
});
