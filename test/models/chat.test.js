import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ctxstore } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { useMock } from './mock-server.js';

const PHRASES = { when: ['changing limits'], asks: ['사진이 안 올라가', 'error: too big'] };
const BARE = '---\n# mine\ntitle: Uploads stop at 64m\n---\nSet in the proxy. <!-- private -->\n';

async function withChat(files, reply) {
  const project = scratchProject(files);
  const mock = await useMock(project, 'chat');
  mock.chat = () => JSON.stringify(reply);
  return { project, mock, model: (args, options) => ctxstore(project, ['model', ...args], options) };
}

describe('model suggest', () => {
  it('shows the phrases, and writes them only with --yes', async () => {
    const { project, mock, model } = await withChat({ 'decisions/D1.md': BARE }, PHRASES);
    expect((await model(['suggest'])).stdout).toMatch(/asks: 사진이 안 올라가.*Nothing was written/s);
    expect(project.read('decisions/D1.md')).toBe(BARE);
    expect(mock.requests[0].body.response_format.json_schema.schema.required).toEqual(['when', 'asks']);
    expect(JSON.stringify(mock.requests)).not.toContain('private');
    await model(['suggest', '--yes']);
    for (const line of BARE.split('\n')) expect(project.read('decisions/D1.md')).toContain(line);
    expect(project.read('decisions/D1.md')).toMatch(/when:.*changing limits.*사진이 안 올라가/s);
    expect((await model(['suggest'])).stdout).toContain('No decision lacks');
  });

  it("changes no status, no guard and none of a person's words, whatever the model writes", async () => {
    const guard = markdown({ title: 'Keep volumes', enforce: 'deny', commands: ['docker volume rm'] });
    const files = {
      'decisions/D1.md': markdown({ title: 'A', status: 'proposed', when: ['mine'] }),
      'decisions/D2.md': guard,
    };
    const { project, model } = await withChat(files, { ...PHRASES, status: 'active', title: 'B', enforce: 'deny' });
    expect((await model(['suggest', 'D1', 'D2', '--yes'])).stdout).toContain('D2 is a guard');
    expect(project.read('decisions/D1.md')).toMatch(/^---\ntitle: "A"\nstatus: "proposed"\nwhen: \["mine"\]\nasks:/);
    expect(project.read('decisions/D1.md')).not.toContain('enforce');
    expect(project.read('decisions/D2.md')).toBe(guard);
  });

  it.each([
    'I cannot help with that.',
    '{"when": ["a"], "asks": [',
    JSON.stringify({ when: [], asks: ['a'] }),
    JSON.stringify({ when: ['a\nstatus: obsolete'], asks: ['a'] }),
    JSON.stringify({ when: ['a\u001B[2K'], asks: ['a'] }),
  ])('writes nothing of %j, and goes on to the next decision', async (output) => {
    const { project, mock, model } = await withChat({ 'decisions/D1.md': BARE, 'decisions/D2.md': '# Other\n' });
    const fenced = `<think>{no}</think>\n\`\`\`json\n${JSON.stringify(PHRASES)}\n\`\`\``;
    mock.chat = ({ messages }) => (messages[1].content.startsWith('Uploads') ? output : fenced);
    const { status, stdout } = await model(['suggest', '--yes']);
    expect([status, stdout]).toEqual([1, expect.stringContaining('D1 was left as it is')]);
    expect(project.read('decisions/D1.md')).toBe(BARE);
    expect(project.read('decisions/D2.md')).toContain('changing limits');
  });

  it('keeps what a person typed while the model was writing', async () => {
    const { project, mock, model } = await withChat({ 'decisions/D1.md': BARE }, PHRASES);
    const edited = markdown({ title: 'Uploads stop at 64m', when: ['mine'] });
    mock.intercept = () => project.write({ 'decisions/D1.md': edited });
    expect((await model(['suggest', '--yes'])).stdout).toContain('It changed while');
    expect(project.read('decisions/D1.md')).toBe(edited);
  });
});

describe('model condense', () => {
  const TASK = { 'tasks/T1/task.md': markdown({ title: 'Deploy' }) };

  it('turns long input into a note, part by part, and attaches the original', async () => {
    const { project, mock, model } = await withChat(TASK, { note: 'The disk was full.' });
    const input = Array.from({ length: 900 }, (_, at) => `line ${at}: no space left on device\n`).join('');
    expect((await model(['condense', 'T1', '--text', '-'], { input })).stdout).toContain('Nothing was written');
    expect(existsSync(join(project.store, 'tasks/T1/files'))).toBe(false);
    const sent = mock.requests.map(({ body }) => body.messages[1].content);
    expect(sent.slice(0, -1).join('\n')).toBe(input.trim());
    expect(Math.max(...sent.map((text) => text.length))).toBeLessThan(input.length / 3);
    await model(['condense', 'T1', '--text', '-', '--yes'], { input });
    const [, name] = /The disk was full\..*from files\/(\S+) of T1/s.exec(project.read('tasks/T1/log.mac.md'));
    expect(project.read(`tasks/T1/files/${name}`)).toBe(input);
  });

  it('turns an attachment into a decision that is only proposed', async () => {
    const reply = { title: 'Prune first', body: 'The disk fills.', when: ['deploying'], status: 'active' };
    const { project, model } = await withChat({ ...TASK, 'tasks/T1/files/build.log': 'no space\n' }, reply);
    await model(['condense', 'T1', '--file', 'build.log', '--as', 'decision', '--yes']);
    expect(project.read('decisions/D1-prune-first.md')).toMatch(/status: proposed.*from: T1.*The disk fills/s);
    expect(project.read('tasks/T1/files/build.log')).toBe('no space\n');
  });

  it("adds to a task's log, and takes nothing out of it", async () => {
    const { project, mock, model } = await withChat(TASK, { note: 'Short.' });
    await ctxstore(project, ['task', 'log', 'T1', 'tried', 'the', 'mirror']);
    await model(['condense', 'T1', '--yes']);
    expect(mock.requests[0].body.messages[1].content).toContain('tried the mirror');
    expect(project.read('tasks/T1/log.mac.md')).toMatch(/tried the mirror.*Short\./s);
  });

  it.each([
    [['T1'], '', 'There is no text in the log'],
    [['T1', '--text', '-'], 'a\0b', 'not text'],
    [['T1', '--text', '-'], 'a'.repeat(1_000_001), 'tail -n'],
    [['T1', '--file', 'gone.log'], '', 'does not exist'],
    [['--text', 'a'], '', 'no current task'],
  ])('refuses %j before it asks the model', async (args, input, message) => {
    const { mock, model } = await withChat(TASK, {});
    expect((await model(['condense', ...args], { input })).stderr).toContain(message);
    expect(mock.requests).toEqual([]);
  });
});
