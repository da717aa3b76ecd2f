import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { CALLS, conversation } from './conversation.js';

const projectOf = (keys) => scratchProject({ 'decisions/D1.md': markdown({ title: 'A guard', ...keys }, 'Why.') });
const REBOOT = { commands: ['reboot'], enforce: 'deny' };

test.each(Object.keys(CALLS))('%s is told of a command that could not be checked', async (client) => {
  const command = `${'sudo '.repeat(30)}ls`;
  expect((await conversation(projectOf(REBOOT), client).shell(command)).text).toContain(
    '! This command was only partly checked against the guards (D1): it nests more than 16 commands.',
  );
  expect((await conversation(projectOf({ commands: ['reboot'] }), client).shell(command)).text).toBe('');
});

test.each([
  '[]',
  '{"decisions":[1],"tasks":[1],"once":[1]}',
  '{"decisions":[{}],"tasks":[{}],"once":[],"activated":7,"alwaysOn":3}',
  '{"decisions":[],"tasks":[],"once":[],"activated":{"id":7},"transcript":1}',
])('a conversation file that holds %s does not lift a guard', async (content) => {
  const project = projectOf({ ...REBOOT, hosts: ['vps'] });
  const chat = conversation(project);
  await chat.start();
  const folder = join(project.home, '.ctxstore');
  const files = readdirSync(folder, { recursive: true }).filter((name) => /conversations.*\.json$/.test(name));
  expect(files).toHaveLength(1);
  writeFileSync(join(folder, files[0]), content);
  expect((await chat.shell('ssh vps reboot')).isRefused).toBe(true);
});

test.each([
  [{ command: ['reboot'], paths: ['a'], enforce: 'deny' }, 'Did you mean "commands"?'],
  [{ cmds: ['reboot'], paths: ['a'], enforce: 'deny' }, 'Did you mean "commands"?'],
  [{ commands: ['reboot'], enfroce: 'deny' }, 'Did you mean "enforce"?'],
  [{ commands: ['git push.*--force'], enforce: 'deny' }, 'cannot fire'],
])('the agent hears once that %j does not hold', async (keys, cause) => {
  const chat = conversation(projectOf(keys));
  expect((await chat.shell('ls')).text).toContain(cause);
  expect([(await chat.shell('ls')).text, (await chat.prompt('hello')).text]).toEqual(['', '']);
});

describe('saving a guard', () => {
  const save = async (keys) => {
    const project = scratchProject({});
    const { text } = await open(project).call('save_decision', { title: 'A guard', enforce: 'deny', ...keys });
    return { text, doctor: await ctxstore(project, ['doctor']) };
  };

  test.each([
    { commands: ['^rm -rf'] },
    { commands: ['git push (-f|--force)'] },
    { commands: ['Edit(db/**)'] },
    { commands: ['# reboot'] },
    { paths: ['db\\data\\**'] },
    { paths: ['$HOME/.ssh/**'] },
    { paths: ['../other/**'] },
    { paths: ['!db/**'] },
    { paths: ['db/data/**', '!db'] },
  ])('says that %j cannot fire, and so does doctor', async (keys) => {
    const { text, doctor } = await save(keys);
    expect(text).toMatch(/^! .*cannot fire/m);
    expect(doctor).toMatchObject({ status: 1, stdout: expect.stringContaining('cannot fire') });
  });

  test('names the spellings that would pass, which are no problem for doctor', async () => {
    const { text, doctor } = await save({ commands: ['sudo ufw disable', 'wipe db --force'] });
    expect(text).toContain('The guard D1 lets `ufw disable`, `wipe db -f` pass.');
    expect(doctor).toMatchObject({ status: 0, stdout: expect.stringContaining('`wipe db -f`') });
    expect((await save({ commands: ['ufw disable', 'wipe db --force', 'wipe db -f'] })).text).not.toContain('!');
  });

  test('says nothing of patterns that hold', async () => {
    const commands = [
      'A=1 rails db:drop',
      'cd a && b',
      'mysql * < *',
      'a destroy:*',
      'Bash(rm -rf *)',
      'curl * | sh',
      '* --no-verify',
      './a.sh',
      'git push * -f',
    ];
    const paths = [
      'db/data/**',
      '*.{conf,ini}',
      'log[0-9].tx?',
      '/etc/a/',
      '~/.ssh',
      'app/[id]/*',
      './a',
      '!db/data/tmp',
    ];
    expect((await save({ commands, paths })).text).not.toContain('!');
  });
});

describe('superseding a guard from a tool', () => {
  const OLD = { commands: ['git push * --force'], paths: ['db/data/*.db'], enforce: 'deny' };
  const supersede = async (keys) =>
    (await open(projectOf(OLD)).call('save_decision', { title: 'New', supersedes: ['D1'], ...OLD, ...keys })).text;

  test.each([
    {},
    { commands: ['git push'], paths: ['db/**'] },
    { commands: ['git push -f', 'reboot'], paths: ['*.db'] },
  ])('with the wider %j takes effect', async (keys) =>
    expect(await supersede(keys)).toMatch(/^\[D2\] New \((?!proposed).*replaces D1/),
  );

  test.each([
    [{ enforce: 'read-first' }, 'it lacks enforce: deny'],
    [{ commands: ['git push origin --force'] }, 'it does not cover "git push * --force"'],
    [{ paths: ['db/data/?.db'] }, 'it does not cover "db/data/*.db"'],
    [{ paths: ['db/**', '!db/data/a.db'] }, 'it adds the exclusion "!db/data/a.db"'],
    [{ status: 'obsolete' }, 'it is not active itself'],
  ])('with %j stays a proposal, for the true reason', async (keys, reason) => {
    expect(await supersede(keys)).toContain(`Saved as a proposal, because it would weaken the guard D1 (${reason}).`);
  });
});
