import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { idsThat, importing, reasonsFor } from './importing.js';

describe('a rule file', () => {
  test.each([
    [
      '.cursor/rules/a.mdc',
      'globs: **/*.ts, src/*.{js,jsx}\nalwaysApply: false',
      { paths: ['**/*.ts', 'src/*.{js,jsx}'] },
    ],
    ['.cursor/rules/a.mdc', 'description:\nglobs: ["*.py"]\nalwaysApply: true', { paths: ['*.py'], always: true }],
    ['.cursor/rules/a.mdc', 'description: Deploys, and rollbacks\nglobs:', { when: ['Deploys, and rollbacks'] }],
    ['.cursor/rules/a.mdc', 'alwaysApply: false', {}],
    [
      '.claude/rules/web/a.md',
      'paths:\n  - "web/**/*.{ts,tsx}"\n  - docs/**',
      { paths: ['web/**/*.{ts,tsx}', 'docs/**'] },
    ],
    ['.claude/rules/a.md', 'paths: **/*.go', { paths: ['**/*.go'] }],
    ['.claude/rules/a.md', '', { always: true }],
    ['.github/instructions/a.instructions.md', "applyTo: 'a/**,b/*.{c,h}'", { paths: ['a/**', 'b/*.{c,h}'] }],
    ['.github/instructions/a.instructions.md', 'applyTo: **', { paths: ['**'], always: true }],
    ['.kiro/steering/a.md', '', { always: true }],
    [
      '.kiro/steering/a.md',
      'inclusion: fileMatch\nfileMatchPattern: ["*.tf", infra/**]',
      { paths: ['*.tf', 'infra/**'] },
    ],
    ['.kiro/steering/a.md', 'inclusion: auto\ndescription: API design', { when: ['API design'] }],
    ['.kiro/steering/a.md', 'inclusion: manual', {}],
    ['.openhands/microagents/a.md', 'triggers: [helm, kubectl]', { keywords: ['helm', 'kubectl'] }],
    ['copied.md', 'applyTo: "*.php"', { paths: ['*.php'] }],
  ])('%s with %j keeps its activation', async (path, keys, expected) => {
    const project = importing({ [path]: `${keys && `---\n${keys}\n---\n`}# The rule\n\nDo it well.\n` });
    await project.run();
    expect(project.record('D1')).toMatchObject({
      title: 'The rule',
      always: false,
      paths: [],
      when: [],
      keywords: [],
      ...expected,
    });
    expect(project.body('D1')).toBe('Do it well.');
  });

  test('is the same rule whether its file, its folder or the project is named', async () => {
    const project = importing({ '.claude/rules/use-tabs.md': 'Tabs.', '.claude/rules/b.md': 'Other.' });
    await project.run('.claude/rules/use-tabs.md');
    expect(project.record('D1')).toMatchObject({ title: 'Use tabs', always: true });
    expect(idsThat('created', await project.run('.claude/rules'))).toEqual(['D2']);
    expect(idsThat('unchanged', await project.run())).toEqual(['D2', 'D1']);
  });

  test('says so when its glob holds an editor variable, and gets no guard from its keys', async () => {
    const project = importing({ 'a.instructions.md': `---\napplyTo: "**/\${input:file}"\nenforce: deny\n---\nText.` });
    expect((await project.run()).records[0].note).toContain('matches no file');
    expect(project.record('D1').enforce).toBeUndefined();
    expect(project.body('D1')).toContain('enforce: deny');
  });

  test('that was copied elsewhere with no keys is known by its title, and reported as always on', async () => {
    const { records } = await importing({ 'copied/a.md': '# Testing Rules\nTest it.' }).run('copied');
    expect(records).toMatchObject([{ title: 'Testing Rules', note: 'always on' }]);
  });

  test('is not made of a documentation page, unless that is asked for', async () => {
    const project = importing({ 'docs/firewall.md': '# Firewall rules\nAllow 443.' });
    expect((await project.run()).records).toEqual([]);
    await project.run('docs', { as: 'rules' });
    expect(project.record('D1').always).toBe(true);
  });
});

describe('an instruction file', () => {
  const long = 'Keep each handler short and name it for what it does. '.repeat(30);
  const AGENTS = `# Shop\n\nAnswer in Korean.\n\n## Testing\nRun it:\n\n\`\`\`sh\n# not a heading\nnpm test\n\`\`\`\n\n## Style\n### PHP\n${long}\n### CSS\nNo ids.\n\n## Always\nBe brief.\n\n<!-- ctxstore:start v1 -->\n## Workgraph\nCall get_context.\n<!-- ctxstore:end -->\n`;

  test('is split by heading, without the block that ctxstore wrote, and its cost is reported', async () => {
    const project = importing({ 'AGENTS.md': AGENTS });
    const { tokens } = await project.run('AGENTS.md');
    expect(project.all('decision').map(({ title, always, when }) => [title, always, when])).toEqual([
      ['Shop', true, []],
      ['Testing', false, ['Testing']],
      ['Style: PHP', false, ['PHP']],
      ['Style: CSS', false, ['CSS']],
      ['Always', true, ['Always']],
    ]);
    expect(project.body('D2')).toBe('Run it:\n\n```sh\n# not a heading\nnpm test\n```');
    expect(project.body('D5')).toBe('Be brief.');
    expect(tokens.before).toBeGreaterThan(350);
    expect(tokens.after).toBeGreaterThan(8);
    expect(tokens.after).toBeLessThan(30);
  });

  test.each(['Never do', '절대 금지', '응답 언어'])(
    'keeps a section headed %s always on, and says so',
    async (heading) => {
      const project = importing({ 'AGENTS.md': `## ${heading}\nText.` });
      expect((await project.run()).records).toMatchObject([{ note: 'always on' }]);
      expect(project.record('D1').always).toBe(true);
    },
  );

  test('comes in once when another is a link to it or only includes it', async () => {
    const project = importing({ 'AGENTS.md': AGENTS, 'GEMINI.md': '@AGENTS.md\n' });
    symlinkSync('AGENTS.md', join(project.root, 'CLAUDE.md'));
    await project.run('CLAUDE.md');
    const report = await project.run();
    expect(project.all('decision')).toHaveLength(5);
    expect(reasonsFor('GEMINI.md', report)).toBe('it holds no instructions of its own');
  });

  test("in a subfolder applies to that folder's files", async () => {
    const project = importing({ 'api/CLAUDE.md': 'Validate input.', '.github/copilot-instructions.md': 'Be kind.' });
    await project.run();
    expect(project.all('decision').map(({ always, paths }) => [always, paths])).toEqual([
      [true, []],
      [false, ['api/**']],
    ]);
  });
});
