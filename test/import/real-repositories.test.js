// Shapes that public repositories have.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findConflicts } from '../../src/answers/conflicts.ts';
import { conversation } from '../hooks/conversation.js';
import { ctxstore } from '../support/drive.js';
import { importing, nygard } from './importing.js';

const MOVE = { move: true, yes: true };
const textOf = (project, path) => readFileSync(join(project.root, path), 'utf8');

test.each([
  ['/docs/adr/worker/01-cron.md', 'active'],
  ['worker/01-cron.md', 'active'],
  ['../../api/adr/01-parser.md', 'active'],
  ['../adr/01-parser.md', 'superseded'],
  ['https://example.com/blob/main/docs/adr/01-parser.md', 'superseded'],
])('after a link to %s, record 1 of this folder is %s', async (url, status) => {
  const project = importing({
    'docs/adr/01-parser.md': nygard(1, 'Parser', 'Accepted'),
    'docs/adr/02-queue.md': nygard(2, 'Queue', `**Accepted** - Supersedes [ADR-01: Cron](${url})`),
  });
  await project.run();
  expect(project.record('D1').status ?? 'active').toBe(status);
});

test('a page about agents is no instruction file, unless it is named', async () => {
  const page = '# Agents\n\n## Scoring\nThe assignment agent scores labels.\n';
  const project = importing({ 'docs/agents.md': page, 'claude.md': '## Style\nTabs.' });
  await project.run('.', MOVE);
  expect(project.all('decision').map(({ title }) => title)).toEqual(['Style']);
  expect(textOf(project, 'docs/agents.md')).toBe(page);
  await project.run('docs/agents.md');
  expect(project.all('decision')).toHaveLength(2);
});

test('an AGENTS.md that was generated from the rule files adds only its own sections', async () => {
  const rules = '# General\n\n## Naming\nNo abbreviations.\n\n## Errors\nAdd context.\n';
  const project = importing({
    '.claude/rules/general.md': rules,
    'AGENTS.md': `# App\n\n## Commits\nShort.\n\n${rules}`,
  });
  await project.run('.', MOVE);
  expect(project.all('decision').map(({ title }) => title)).toEqual(['General', 'Commits']);
  expect(textOf(project, 'AGENTS.md')).not.toContain('abbreviations');
});

test('rules past the budget arrive whole and once, with one title each', async () => {
  const numbers = [1, 2, 3, 4, 5, 6];
  const section = (heading) =>
    `## ${heading}\n- Start of ${heading}.\n${'- Keep each function short and plain.\n'.repeat(30)}`;
  const headings = numbers.flatMap((number) => [`Habit ${number}`, `Style ${number}`]);
  const project = importing({ 'AGENTS.md': headings.map(section).join('\n') });
  await project.run('.', MOVE);
  const talk = conversation(project);
  let said = (await talk.start()).text;
  for (const number of numbers) said += (await talk.edit(`src/${number}.ts`)).text;
  expect(headings.map((heading) => said.split(heading).length - 1)).toEqual(headings.map(() => 2));
  expect(said.split('Keep each function').length - 1).toBe(headings.length * 30);
});

test('one heading in two packages is no conflict, but in two files of one folder it is', async () => {
  const project = importing({
    'AGENTS.md': '## Package manager\nInstall with pnpm.',
    'CLAUDE.md': '## Package manager\nYarn workspaces hold the lockfile.',
    'api/AGENTS.md': '## Error handling rules\nWrap each error.',
    'web/AGENTS.md': '## Error handling rules\nShow a toast.',
  });
  await project.run();
  const titles = findConflicts(project.session.workgraph).map(({ pair }) => pair[0].title);
  expect(titles).toEqual(['Package manager']);
});

test('a done task with an open turn is named in the report, and by doctor once it is edited', async () => {
  const project = importing({ 'Task.list': 'T1 [done] Mail\nT1.B [todo] DKIM\nT2 [done] DNS\nT2.B [done] CAA' });
  const { records } = await project.run();
  expect(['T1', 'T1.B', 'T2'].map((id) => project.record(id).status)).toEqual(['done', 'todo', 'done']);
  expect(records.find(({ id }) => id === 'T1').note).toContain('its turn T1.B is still open');
  expect((await ctxstore(project, ['doctor'])).status).toBe(0);
  project.edit('T1.B', (text) => `${text}\nStill to do.\n`);
  expect((await ctxstore(project, ['doctor'])).stdout).toContain('has open turns: T1.B');
});

test('the report says when an encoding was guessed', async () => {
  const project = importing({ 'AGENTS.md': Buffer.from([...Buffer.from('## Style\nCaf'), 0xe9, 0xe8, 0x0a]) });
  expect((await ctxstore(project, ['import', '.'])).stdout).toContain('The file is not UTF-8');
});

test('the report says that an included file is no longer loaded', async () => {
  const project = importing({ 'CLAUDE.md': '## State\n@docs/now.md\n', 'docs/now.md': 'We are on step two.' });
  const { stdout } = await ctxstore(project, ['import', '.', '--move', '--yes']);
  expect(stdout).toContain('CLAUDE.md no longer includes docs/now.md');
});

test('a rule file that CLAUDE.md also includes comes in once, and is moved', async () => {
  const project = importing({
    'CLAUDE.md': '## Editing\nSee @.claude/rules/edit.md for more.\n',
    '.claude/rules/edit.md': '# Edits\nNo sed on Go files.',
  });
  await project.run('.', MOVE);
  expect((await project.run('.', MOVE)).records).toEqual([]);
  expect(project.all('decision').filter(({ id }) => project.body(id).includes('No sed'))).toHaveLength(1);
});

test.each([
  ['Always use `rm -f` (never bare `rm`)', []],
  ['Use `git push` (never `git push --force`)', ['git push --force']],
])('no guard is suggested for the command that %s asks for', async (rule, commands) => {
  const { todo } = await importing({ 'AGENTS.md': `## Shell\n${rule}` }).run();
  expect(todo.guards.flatMap((guard) => guard.commands)).toEqual(commands);
});
