// The readers of untrusted text. Each has the pieces that its inputs are made of, and a start for long inputs.
import { Graph } from '../../src/graph/graph.ts';
import { parseTaskList } from '../../src/importers/formats/workspace/list.ts';
import { parseRecord } from '../../src/markdown/parse-record.ts';
import { matchAction } from '../../src/triggers/actions.ts';
import { matchesPath } from '../../src/triggers/globs.ts';
import { deadPatterns, passingSpellings } from '../../src/triggers/guard-trials.ts';

const folders = { cwd: '/home/me/site', checkout: '/home/me/site', home: '/home/me' };
const graph = new Graph();
const GUARD = `---
paths: [a/**, /etc/*.conf, "*a*a*a*b"]
commands: [rm -rf *, a * | sh, A=1 a b, cd a && rm, psql -c "drop *", "* < a"]
---`;
graph.set(parseRecord('decisions/D1.md', GUARD, '').record);

const words = (text) => text.split(' ').map((word) => `${word} `);
const SHELL = [
  ...words(
    'sudo ssh sh -c xargs -I{} {} find -exec -name cp rm -rf git clean cd pushd docker exec npx psql echo cat rsync',
  ),
  ...words('for in do done if then fi while read eval python3 a a/ a/b.c $a $1 a=$a$a A=1 export ~ . .. -- && ||'),
  ...'\'"`$(){}[]*?!\\|&;<>,:@#/+= \n\0a',
  ...['<<E\n', '<<<', '${a:-', '$(', '$((', '<(', '[[ ', '{a,b}', 'for a in $a b; do ', 'os.system('],
];

export const READERS = {
  shell: {
    start: 'rm a',
    pieces: SHELL,
    read: (command) => matchAction(graph, { command, folders }, new Set()),
  },
  'command pattern': {
    start: 'rm a',
    pieces: [...SHELL, 'Bash(', ':*'],
    read(pattern) {
      const guard = { commands: [pattern], paths: [pattern] };
      return [...deadPatterns(guard), ...passingSpellings(guard)];
    },
  },
  glob: {
    start: 'a',
    pieces: [...'*?[]{}()!^+@|\\/.,"-ab가😀', '**', '**/', '*a', '[z-a]', '[[:alpha:]]', '[[:x', '{a,b}'],
    read: (text) => [
      matchesPath(text, `${'a'.repeat(200)}/b`),
      matchesPath(text, text),
      matchesPath('**/*a*a*a*b/**/c', text),
    ],
  },
  'front matter': {
    start: 'supersedes: a',
    pieces: [
      ...'\n\r\t :#-[]{},"\'“|>&*!?\\a가\0',
      '---\n',
      'title: ',
      'paths:',
      'when: [',
      '\n  - ',
      '\n  a:',
      'refs: {',
      '&a ',
      '*a',
      '<!--',
      'status: superseded by ',
      'created: 2026-',
      'supersedes: [[D1',
    ],
    read: (text) => [`---\n${text}\n---\n`, text].map((file) => parseRecord('decisions/D1.md', file, '')),
  },
  'Task.list': {
    start: 'T1 a',
    pieces: [
      ...'\n\t |,:;#-*[]()~.1a가✅',
      'T1',
      'T1.B ',
      '\nT2 ',
      '[완료]',
      '[x] ',
      ' done',
      '->',
      '| ID | Title |\n',
      '|---|',
      '\n  ',
      '2026-01-05',
      '폐기',
      '~~',
      '**',
    ],
    read: (text) => [parseTaskList(text)],
  },
};
