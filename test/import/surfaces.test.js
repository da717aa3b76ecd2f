import { cpSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { connect, ctxstore, open } from '../support/drive.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { contentsOf } from './importing.js';

const SAMPLE = fileURLToPath(new URL('../../fixtures/legacy/Workspace', import.meta.url));

describe('the tool', () => {
  test('imports the sample, after which a request in Korean brings the rule and its task with the outcome', async () => {
    const project = scratchProject();
    cpSync(SAMPLE, join(project.root, 'Workspace'), { recursive: true });
    const { call } = await connect(project);
    const report = await call('import_folder', { path: 'Workspace' });
    expect(report.ids).toEqual(['T1', 'T1.B', 'T2', 'T3', 'T10', 'T11', 'D1', 'D2', 'D3', 'D4', 'D5']);
    const { text, ids } = await call('get_context', { query: 'nginx 설정 바꿔줘' });
    expect(text).toMatch(/^\[D1\] .*`nginx -t`/m);
    expect(ids).toContain('T1');
    expect(text).toContain('420ms에서 180ms로');
  });

  test('refuses a path outside the project, also by way of a link, and the store itself', async () => {
    const [project, outside] = [scratchProject(), scratchFolder()];
    writeFiles(outside, { 'AGENTS.md': 'Be brief.' });
    symlinkSync(outside, join(project.root, 'link'));
    const { call } = open(project);
    for (const path of [outside, '..', 'link', 'link/AGENTS.md', '~/missing']) {
      expect(await call('import_folder', { path })).toMatchObject({
        isError: true,
        text: expect.stringContaining('The command can take it'),
      });
    }
    expect((await call('import_folder', { path: '.workgraph' })).text).toContain('is part of a store');
    expect((await call('import_folder', { path: 'missing' })).text).toContain('There is no file or folder');
    expect((await ctxstore(project, ['import', 'link'])).stdout).toContain('[D1] ');
  });

  test('keeps to its budget, puts doubtful decisions first, and says how to get the rest', async () => {
    const project = scratchProject({ 'config.yaml': 'budgets: {answer: 400}' });
    const lines = Array.from({ length: 200 }, (_, at) => `T${at + 1} Task number ${at}\n[stray ${at}]`);
    writeFiles(project.root, { 'Task.list': lines.join('\n'), 'T200/notes.md': 'Decision: maybe stop' });
    const { text, ids } = await open(project).call('import_folder', { path: '.', dry_run: true });
    expect(encode(text).length).toBeLessThanOrEqual(400);
    expect(text).toContain(`And ${201 - ids.length} more records and `);
    expect(text).toContain('--json');
    expect(text).toMatch(/^\[D1\] maybe stop \(proposed; its wording leaves doubt\)/m);
    expect(text.split('\n').filter((line) => line.startsWith('['))).toHaveLength(ids.length);
  });

  test('makes no store', async () => {
    const project = scratchProject();
    rmSync(project.store, { recursive: true });
    writeFiles(project.root, { 'AGENTS.md': 'Be brief.' });
    expect((await open(project).call('import_folder', { path: '.' })).text).toContain('ctxstore init');
    expect(existsSync(project.store)).toBe(false);
  });
});

describe('the command', () => {
  test('makes the store, but not on a dry run, and accounts for every file in --json', async () => {
    const project = scratchProject();
    rmSync(project.store, { recursive: true });
    expect((await ctxstore(project, ['import', SAMPLE, '--dry-run'])).stdout).toMatch(
      /^Dry run, nothing written: 11 new/,
    );
    expect(readdirSync(project.root)).toEqual([]);
    const { records, skipped } = JSON.parse((await ctxstore(project, ['import', SAMPLE, '--json'])).stdout);
    expect([...new Set([...records, ...skipped].map(({ source }) => source))].sort()).toEqual(
      Object.keys(contentsOf(SAMPLE)),
    );
    expect(project.read('tasks/T1/B/task.md')).toContain('wp-admin 접근 제한');
  });

  test('says what to do with plain markdown, and exits with 1', async () => {
    const project = scratchProject();
    writeFiles(project.root, { 'notes/a.md': '# A' });
    expect(await ctxstore(project, ['import', 'notes'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('--as decisions'),
    });
  });
});
