import { existsSync, lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findConflicts } from '../../src/answers/conflicts.ts';
import { estimateTokens } from '../../src/model/tokens.ts';
import { matchAction } from '../../src/triggers/actions.ts';
import { ctxstore, open } from '../support/drive.js';
import { idsThat, importing, nygard } from './importing.js';

const textOf = (project, path) => readFileSync(join(project.root, path), 'utf8');
const titlesFor = (project, action) =>
  matchAction(project.session.graph, action, new Set()).map(({ decision }) => decision.title);
const MOVE = { move: true, yes: true };

describe('derived triggers', () => {
  test('bring each section at the action that it is about, and the rest stays on', async () => {
    const sections = {
      'Code Style': 'Money is in cents.',
      '커밋 규칙': '한글로 쓴다.',
      テスト: 'モックは使わない。',
      Python: 'Type hints.',
      Generated: 'Never edit `gen/api.ts`.',
      Habits: 'Use `make check`.',
      Docker: 'Never run `docker compose down -v`.',
      Naming: 'Answer in Korean.',
      'Work log': '`log/today.md` 파일에 기록',
    };
    const text = Object.entries(sections).map(([heading, rule]) => `## ${heading}\n${rule}\n`);
    const project = importing({ 'AGENTS.md': text.join('\n') });
    const { todo } = await project.run();
    const alwaysOn = project.all('decision').filter(({ always }) => always);
    expect(alwaysOn.map(({ title }) => title)).toEqual(['Habits', 'Docker', 'Naming', 'Work log']);
    expect(titlesFor(project, { paths: ['src/a.py'] })).toEqual(['Python', 'Code Style']);
    expect(titlesFor(project, { paths: ['gen/api.ts'] })).toEqual(['Generated', 'Code Style']);
    expect(titlesFor(project, { paths: ['README.md'] })).toEqual([]);
    expect(titlesFor(project, { command: 'git commit -m x' })).toEqual(['커밋 규칙']);
    expect(titlesFor(project, { command: 'uv run pytest -q' })).toEqual(['テスト']);
    expect(titlesFor(project, { command: 'docker compose down --volumes' })).toEqual(['Docker']);
    expect(project.all('decision').filter(({ enforce }) => enforce)).toEqual([]);
    expect(todo.guards).toEqual([{ id: 'D7', commands: ['docker compose down -v'] }]);
  });

  test('are only suggested for a saved decision', async () => {
    const project = importing();
    const { text } = await open(project).call('save_decision', { title: 'Never run `git push --force`' });
    expect(text).toContain('commands: ["git push"]');
    expect(text).toContain('enforce: deny with commands: ["git push --force"]');
    expect(project.read('decisions/D1-never-run-git-push-force.md')).not.toMatch(/commands|enforce/);
  });

  test("keep a package's rules in that package, the one about the file first", async () => {
    const project = importing({
      'web/.cursor/rules/ui.mdc': '---\nglobs: src/*.tsx\n---\n# Buttons\nNo colours.',
      'web/.cursor/rules/pm.mdc': '---\nalwaysApply: true\n---\n# Packages\nUse pnpm.',
      'api/AGENTS.md': '## Models\nSmall.\n## Routes (`routes/`)\nNo queries.',
    });
    await project.run();
    expect(titlesFor(project, { paths: ['web/src/a.tsx'] })).toEqual(['Buttons', 'Packages']);
    expect(titlesFor(project, { paths: ['src/a.tsx'] })).toEqual([]);
    expect(titlesFor(project, { paths: ['api/routes/a.py'] })[0]).toBe('Routes (`routes/`) (api)');
  });
});

test('a long section is cut into parts that keep their lead and every line, and its cost is told', async () => {
  const lines = Array.from({ length: 150 }, (_, at) => `- skip step ${at} of the morning checklist`);
  const project = importing({ 'AGENTS.md': `## Always\nNever do these:\n\n${lines.join('\n')}\n` });
  const { todo } = await project.run();
  const bodies = project.all('decision').map(({ id }) => project.body(id));
  expect(bodies.every((body) => estimateTokens(body) < 500 && body.startsWith('Never do these:'))).toBe(true);
  expect(bodies.flatMap((body) => body.match(/^- .*/gm))).toEqual(lines);
  expect(todo.always_on.tokens).toBeGreaterThan(todo.always_on.budget);
  expect(await ctxstore(project, ['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('exceeds') });
});

describe('--move', () => {
  const BLOCK = '<!-- ctxstore:start -->\r\n## ctxstore\r\nAsk.\r\n<!-- ctxstore:end -->\r\n';
  const FILE = `\uFEFF# Shop\r\n\r\n## Style\r\nTabs.\r\n@~/mine.md\r\n\r\n## Commits\r\nShort.\r\n\r\n${BLOCK}`;

  test('shows the change, then keeps every other byte, and is undone exactly', async () => {
    const project = importing({ 'AGENTS.md': FILE, '.claude/rules/a.md': 'Be brief.', '.cursorrules': 'Be kind.' });
    symlinkSync('AGENTS.md', join(project.root, 'CLAUDE.md'));
    const shown = await ctxstore(project, ['import', '.', '--move']);
    expect(shown).toMatchObject({ status: 1, stdout: expect.stringContaining('- ## Commits\n- Short.') });
    expect(textOf(project, 'AGENTS.md')).toBe(FILE);
    await project.run('.', MOVE);
    expect(textOf(project, 'CLAUDE.md')).toBe(`\uFEFF# Shop\r\n\r\n@~/mine.md\r\n${BLOCK}`);
    expect(lstatSync(join(project.root, 'CLAUDE.md')).isSymbolicLink()).toBe(true);
    expect(existsSync(join(project.root, '.claude/rules/a.md'))).toBe(false);
    expect(textOf(project, '.cursorrules')).toBe('Be kind.');
    expect((await project.run()).gone).toEqual([]);
    await project.run('.', { undo: true });
    expect([textOf(project, 'AGENTS.md'), textOf(project, '.claude/rules/a.md')]).toEqual([FILE, 'Be brief.']);
    expect(idsThat('created', await project.run())).toEqual([]);
  });

  test('leaves a section whose decision would not bring it', async () => {
    const project = importing({ 'AGENTS.md': '# A\n# Rules\n## Style\nTabs.\n## Commits\nShort.\n## Tests\nFast.\n' });
    await project.run();
    project.edit('D1', (text) => text.replace('Tabs.', 'Spaces.'));
    project.edit('D2', (text) => text.replace('title:', 'status: proposed\ntitle:'));
    const { move } = await project.run('.', MOVE);
    expect(textOf(project, 'AGENTS.md')).toBe('# A\n# Rules\n## Style\nTabs.\n## Commits\nShort.\n');
    expect(move.staying).toHaveLength(2);
  });

  test('lets no later section replace a moved one, and undoes without losing that section', async () => {
    const project = importing({ 'AGENTS.md': '## Style\nTabs.\n' });
    await project.run('.', MOVE);
    project.writeSources({ 'AGENTS.md': '## Style\nNo semicolons.\n' });
    await project.run();
    expect([project.body('D1'), project.body('D2')]).toEqual(['Tabs.', 'No semicolons.']);
    await project.run('.', { undo: true });
    expect(textOf(project, 'AGENTS.md')).toBe('## Style\nNo semicolons.\n\n## Style\nTabs.\n');
  });
});

test('the tool hands the agent its work in batches, until none is left', async () => {
  const notes = Array.from({ length: 12 }, (_, at) => `주의: ${at}번 서버는 다시 켜지 말 것`).join('\n');
  const project = importing({ 'Task.list': 'T1 정리', 'T1/notes.md': notes });
  const { call } = open(project);
  const batch = async () => (await call('import_folder', { path: '.' })).text.match(/(?<=^- )D\d+(?= \(prop)/gm) ?? [];
  const sizes = [];
  for (let ids = await batch(); ids.length > 0; ids = await batch()) {
    if (sizes.push(ids.length) === 1) expect((await ctxstore(project, ['status'])).stdout).toContain('12 proposed');
    for (const id of ids) await call('save_decision', { id, asks: ['서버 켜줘'], status: 'active' });
  }
  expect(sizes).toEqual([10, 2]);
});

describe('one rule comes in once', () => {
  test('when it is kept for three tools, imported together or apart', async () => {
    const project = importing({
      '.cursor/rules/py.mdc': '---\nglobs: "**/*.py"\n---\n# Python\nUse type hints.',
      '.claude/rules/py.md': '---\npaths: ["**/*.py"]\n---\n# Python\nUse type hints.',
      '.windsurf/rules/py.md': '---\ntrigger: glob\nglobs: "**/*.py"\n---\nUse type hints.',
    });
    await project.run('.cursor/rules');
    await project.run('.claude/rules');
    expect((await project.run()).records.map(({ id }) => id)).toEqual(['D1', 'D1', 'D1']);
  });

  test('when a heading is renamed in a linked file', async () => {
    const project = importing({ 'CLAUDE.md': '## Style\nTabs.' });
    symlinkSync('CLAUDE.md', join(project.root, 'AGENTS.md'));
    await project.run();
    project.writeSources({ 'CLAUDE.md': '## Indentation\nTabs.' });
    await project.run('CLAUDE.md');
    expect(project.all('decision').map(({ title }) => title)).toEqual(['Indentation']);
  });

  test('when two files link to a third, from a vault and its folder, and never from fixtures', async () => {
    const project = importing({
      'RULES.md': '# Team rules\n## Style\nTabs.',
      'vault/.obsidian/app.json': '{}',
      'vault/Rules/a.md': 'No root.',
      'test/fixtures/docs/adr/0001-a.md': nygard(1, 'A', 'Accepted'),
    });
    for (const name of ['AGENTS.md', 'CLAUDE.md']) symlinkSync('RULES.md', join(project.root, name));
    await project.run();
    await project.run('vault/Rules', { as: 'decisions' });
    expect(project.all('decision').map(({ title }) => title)).toEqual(['Style', 'a']);
  });
});

test('included files come in, but none from outside the project, and links pass doctor', async () => {
  const project = importing({
    'CLAUDE.md': '## Money\n@docs/money.md\n@.env\n@../out.md\n## Releases\nSee [the guide](RELEASING.md), [[Ideas]].',
    'docs/money.md': 'In cents. @money.md',
    '.env': 'A=1',
    '../out.md': 'Private.',
    'adr/0001-a.md': nygard(1, 'A', 'Accepted'),
    'adr/0002-b.md': nygard(2, 'B', 'Accepted', `${'Text.\n\n'.repeat(9000)}After [one].\n\n[one]: ./0001-a.md`),
  });
  await project.run();
  expect(project.body('D3')).toBe('@.env\n@../out.md\n\nIn cents. @money.md');
  expect(project.body('D4')).toBe('See the guide (`RELEASING.md`), Ideas.');
  expect(project.body('D2')).toContain('After one ([[D1]]).');
  expect((await ctxstore(project, ['doctor'])).status).toBe(0);
});

test('only a plain statement retires a decision record', async () => {
  const statuses = [
    ['Accepted', 'active'],
    ['Accepted\n\n**Supersedes nothing.** It builds on [0001](0001-a.md).', 'active'],
    ['Accepted\n\nIts second point is superseded by [0004](0004-a.md). The rest still holds.', 'active'],
    ['Accepted\n\nSuperseded by: —', 'active'],
    ['Accepted', 'superseded'],
    ['Accepted. So ADR 0005 is now superseded by this record.', 'active'],
    ['Accepted; will be superseded by ADR 8', 'active'],
    ["Accepted. Supersedes ADR 1's cache table.", 'active'],
    ['| Status | Date |\n|---|---|\n| Accepted | 2025-03-01 |', 'active'],
    ['| Date | Status |\n|---|---|\n| 2025-03-01 | Rejected |', 'rejected'],
    ['Superseded (이전 결정을 대체함)', 'active'],
    ['ADR-0001로 대체됨', 'superseded'],
    ['Proposed | Accepted | Deprecated', 'active'],
  ];
  const name = (at) => `adr/${String(at + 1).padStart(4, '0')}-a.md`;
  const project = importing(Object.fromEntries(statuses.map(([text], at) => [name(at), nygard(at + 1, 'A', text)])));
  const { records } = await project.run();
  expect(records.map(({ status }) => status)).toEqual(statuses.map(([, status]) => status));
  expect(records[2].note).toContain('stays in force');
});

test('reStructuredText, AsciiDoc, dated names, Kiro specs, memories and skills are read', async () => {
  const project = importing({
    'adr/0007-a.rst': 'Old\n===\n\nStatus\n------\n\nSuperseded by :doc:`0008-b`\n\nDecision\n--------\n\nA.',
    'adr/0008-b.adoc': '= New\n\n== Status\n\nAccepted\n\n== Decision\n\nB.',
    'adr/2025-03-ovens.md': '# Ovens\n## Decision\nHot.',
    '.kiro/specs/login/tasks.md': '- [x] 1. Model\n- [ ] 2. Form\n  - [-] 2.1 Fields\n    - Email',
    '.serena/memories/style.md': 'Tabs.',
    '.claude/skills/labels/SKILL.md': '---\ndescription: Printing labels\n---\n300 dpi.',
    '.claude/skills/labels/fonts.md': 'Sans.',
  });
  await project.run();
  await project.run('.claude/skills', { as: 'rules' });
  const lines = (kind) =>
    project.all(kind).map(({ id, title, status, always }) => `${id} ${title} ${always || status}`);
  expect(lines('decision')).toEqual([
    'D7 Old superseded',
    'D8 New active',
    'D9 Style active',
    'D10 Ovens active',
    'D11 Labels active',
  ]);
  expect(lines('task')).toEqual(['T1 Login todo', 'T1.1 Model done', 'T1.2 Form todo', 'T1.2.1 Fields active']);
});

test('a backlog with several prefixes keeps its dependencies, parents and finished tasks', async () => {
  const project = importing({
    'backlog/tasks/api-1 - Tokens.md': '---\ndependencies: [web-1]\n---\nA',
    'backlog/tasks/api-2 - Fields.md': '---\nparent_task_id: web-1\n---\nA',
    'backlog/tasks/web-1 - Login.md': 'A',
    'backlog/tasks/done/api-9 - Setup.md': 'A',
  });
  await project.run();
  expect(
    project.all('task').map(({ id, title, status, dependsOn }) => `${id} ${title} ${status} ${dependsOn}`),
  ).toEqual(['T1 Tokens todo T10', 'T9 Setup done ', 'T10 Login todo ', 'T10.1 Fields todo ']);
});

test("a Workspace's warnings are proposed, its memo is kept, and its triggers are readable", async () => {
  const project = importing({
    'Task.list':
      'T1 인증서\nT1.B [완료] certbot -> acme.sh 로 변경. T1 의 인증서 부분 폐기\n\n메모: 백업은 새벽에 돈다',
    'T1.B/notes.md':
      '결정: docker compose down -v 금지\n\nIMPORTANT: keep /etc/ssl/site.pem\n\n타이머는 다시 켜지 말 것',
  });
  await project.run();
  expect(project.all('decision')).toMatchObject([
    { status: 'active', commands: ['docker compose down'], when: ['certbot -> acme.sh 로 변경'] },
    { status: 'proposed', paths: ['/etc/ssl/site.pem'] },
    { status: 'proposed', title: '타이머는 다시 켜지 말 것' },
  ]);
  expect(project.body('task-list-memo')).toBe('메모: 백업은 새벽에 돈다');
});

test('the report names the conflicts that the import brings, with a proposal too, and only once', async () => {
  const project = importing(
    {
      'Task.list': 'T1 [완료] 인증서\nT1.B [완료] certbot -> acme.sh 로 변경',
      'T1/notes.md': '결정: 인증서는 certbot 으로 갱신한다\n\n결정: max upload size is 256m',
      'T1.B/notes.md': '주의: certbot 은 다시 켜지 말 것',
    },
    { 'decisions/D1.md': '---\ntitle: upload limit is 64m\n---\n' },
  );
  expect((await ctxstore(project, ['import', '.'])).stdout).toContain('May conflict: D1 with D3, D2 with D4.');
  expect((await project.run()).todo.conflicts).toEqual([]);
});

test("another program's .workgraph is neither adopted nor written into", async () => {
  const project = importing({ 'app/.workgraph/graph.jsonl': '{}', 'app/AGENTS.md': 'Be brief.' });
  const { status, stderr } = await ctxstore(project, ['import', 'app', '--root', 'app']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('belongs to another program')]);
  expect(existsSync(join(project.root, 'app/.workgraph/decisions'))).toBe(false);
});

test("a package's imported rules are only named in the briefing, and parts of one file are no conflict", async () => {
  const rule = (word) => `Always ${word} the invoice totals with \`round_total\` before sending invoices.`;
  const project = importing({ 'web/AGENTS.md': `## Invoices\n${rule('round')}\n## Invoice totals\n${rule('check')}` });
  await project.run();
  const { stdout } = await ctxstore(project, ['status']);
  expect([stdout.includes('Invoice totals (web)'), stdout.includes('round_total')]).toEqual([true, false]);
  expect(findConflicts(project.session.workgraph)).toEqual([]);
});
