// Writes docs/reference.md from the operations' definitions. With --check, it fails if the page is stale instead.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const PAGE = 'docs/reference.md';
const BUNDLE = 'dist/definitions.js';
const INTRO = `# Reference

Made by \`npm run reference\` from the operations' definitions.

Every command takes \`--root DIR\` and \`--json\`. Exit codes: 0 fine, 1 refused or problems found, 2 wrong usage. With
\`--json\` a failure prints \`{"error": {"code", "message", "next"}}\`, and warnings come as \`warnings\`. A \`<list>\` is
comma-separated, and a text of \`-\` is read from standard input. Words after \`--\` are text. A list that is
given to a command or a tool replaces the record's old one.

A tool answers with one text block. A record starts a line with its id in brackets (\`[D12] …\`), and no other line starts
that way. A warning's line starts with \`!\`. Unknown arguments are ignored with a warning, and a list may be sent as one
string or as JSON text.`;

async function loadDefinitions() {
  const contents = `
    export { ALL_OPERATIONS } from './src/toolsets/registry.ts';
    export { schemaOf, withoutArguments } from './src/operations/schema.ts';
    export { buildProgram } from './src/cli/program.ts';`;
  const stdin = { contents, resolveDir: '.' };
  await build({ stdin, outfile: BUNDLE, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  try {
    return await import(new URL(`../${BUNDLE}`, import.meta.url));
  } finally {
    rmSync(BUNDLE);
  }
}

const { ALL_OPERATIONS, schemaOf, withoutArguments, buildProgram } = await loadDefinitions();

function table(headings, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length > 0 ? [headings, headings.map(() => '---'), ...rows].map(line).join('\n') : '';
}

function typeOf({ type, items, enum: values }) {
  return values?.join(', ') ?? (type === 'array' ? `list of ${items.type}s` : type);
}

function argumentRows({ properties = {}, required = [] }, prefix = '') {
  return Object.entries(properties).flatMap(([name, schema]) => [
    [`\`${prefix}${name}\`${required.includes(name) ? ' (required)' : ''}`, typeOf(schema), schema.description ?? ''],
    ...argumentRows(schema.items ?? {}, `${name}[].`),
  ]);
}

function toolSection(operation) {
  const { toolset, description, omit } = operation.tool;
  const rows = argumentRows(withoutArguments(schemaOf(operation), omit));
  const commands = operation.commands.map(({ name }) => `\`${name}\``).join(', ');
  const facts = [toolset !== 'core' && `Toolset: \`${toolset}\`.`, commands && `Commands: ${commands}.`];
  return [
    `### ${operation.name}`,
    [description, ...facts].filter(Boolean).join(' '),
    table(['Argument', 'Type', 'Meaning'], rows),
  ];
}

function commandSections(command, path = []) {
  if (command.commands.length > 0)
    return command.commands.flatMap((each) => commandSections(each, [...path, each.name()]));
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((each) => [
      `\`${each.name()}\`${each.required ? ' (required)' : ''}`,
      each.description,
    ]),
    ...command.options.map((each) => [`\`${help.optionTerm(each)}\``, each.description]),
  ];
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  const examples = text.match(/^ {2}ctxstore .*/gm).map((line) => line.trim());
  return [
    `### ${path.join(' ')}`,
    `${command.description()}.`,
    table(['Argument', 'Meaning'], rows),
    `\`\`\`sh\n${examples.join('\n')}\n\`\`\``,
  ];
}

const parts = [
  INTRO,
  '## Tools',
  ...ALL_OPERATIONS.filter((each) => each.tool).flatMap(toolSection),
  '## Commands',
  ...commandSections(buildProgram()),
];
const page = `${parts.filter(Boolean).join('\n\n')}\n`;

if (!process.argv.includes('--check')) {
  writeFileSync(PAGE, page);
} else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error(`${PAGE} is stale. Run \`npm run reference\`.`);
  process.exit(1);
}
