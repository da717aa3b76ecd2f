import { expect, test } from 'vitest';
import { open } from '../support/drive.js';
import { scratchProject } from '../support/scratch.js';

const withoutFrontMatter = (text) => text.replace(/^---\r?\n.*?---\r?\n/s, '');

test.each([
  ['# Reload gently\n\nOld.\n<!-- ask Kim -->\n', 'New.', '# Reload gently\n\nNew.\n<!-- ask Kim -->\n'],
  ['# Reload gently', 'New.', '# Reload gently\nNew.\n'],
  ['# Reload gently\r\nOld. <!-- a -->\r\n', 'New.', '# Reload gently\r\nNew.\r\n<!-- a -->\r\n'],
  ['# Reload gently\nOld `<!-- code -->`\n', '# Reload gently\nNew.', '# Reload gently\nNew.\n'],
])('a new body for %j keeps the heading and the comments, which no answer shows', async (file, body, expected) => {
  const project = scratchProject({ 'decisions/D1.md': file, 'topics/proxy.md': file });
  const { call } = open(project);
  expect((await call('save_decision', { id: 'D1', body })).text).toBe('[D1] Reload gently');
  await call('save_topic', { name: 'proxy', body });
  expect(withoutFrontMatter(project.read('decisions/D1.md'))).toBe(expected);
  expect(withoutFrontMatter(project.read('topics/proxy.md'))).toBe(expected);
});

test('a replaced section keeps its comments, and does not repeat its heading', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': '# One\n## Plan\n- [ ] a\n<!-- mine -->\n' });
  await open(project).call('update_task', { id: 'T1', section: 'Plan', text: '## Plan\n- [ ] b', replace: true });
  expect(withoutFrontMatter(project.read('tasks/T1/task.md'))).toBe('# One\n## Plan\n- [ ] b\n<!-- mine -->\n');
});

test('a task of one sentence is not renamed by its first section', async () => {
  const { call } = open(scratchProject({ 'tasks/T1/task.md': 'Mend the cron job\n' }));
  const { text } = await call('update_task', { id: 'T1', section: 'Findings', text: 'It was PATH' });
  expect(text).toBe('[T1] Mend the cron job (todo)');
});

test('a routine goes by its name, not by its first step', async () => {
  const { call } = open(scratchProject());
  const { text } = await call('save_topic', { name: '배포 절차', body: '1. Build\n2. Copy' });
  expect(text).toMatch('[배포-절차] 배포 절차\n');
});

test.each([
  ['Never reboot on Fridays.\n', '[D1] Never reboot on Fridays.'],
  ['Never reboot on Fridays.\n\n[Nobody](x) is on call.\n', '[D1] Never reboot on Fridays.\n [Nobody](x) is on call.'],
  ['Never reboot\non Fridays.\n', '[D1] Never reboot\nNever reboot\non Fridays.'],
])('a paragraph that serves as the title of %j is not paid for twice', async (file, text) => {
  const { call } = open(scratchProject({ 'decisions/D1.md': file }));
  expect((await call('get_context', { query: 'reboot' })).text).toBe(text);
});
