import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { remark } from 'remark';
import { expect } from 'vitest';
import { BIN, ctxstore, open } from './drive.js';
import { scratchFolder, scratchProject, writeFiles } from './scratch.js';

/**
 * Runs the worked example under a heading of a docs page, in an empty store. The code blocks say what to do:
 *
 * - One whose info string has `file=PATH` is written to that path in the project.
 * - In a `console` block, `$ COMMAND` runs in a shell, and `> TOOL {JSON}` is a tool call on one MCP connection with
 *   every toolset on. Either may go on over lines that end in a backslash. The lines after it are the whole output, in
 *   which `…` stands for any text.
 */
export async function runExample(page, heading, project = scratchProject()) {
  const blocks = codeBlocksUnder(page, heading);
  const bin = scratchFolder();
  writeFiles(bin, { ctxstore: `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(join(bin, 'ctxstore'), 0o755);
  const env = { ...project.env, PATH: `${bin}:${project.env.PATH}` };
  let agent;
  const run = async (step) => {
    const shell = (line) => String(spawnSync('sh', ['-c', `exec 2>&1; ${line}`], { cwd: project.root, env }).stdout);
    // The README's commands run as processes. On other pages a plain command runs in this one, which is quicker.
    const words = !page.startsWith('README') && /^\$ ctxstore ([^|&;<>]*)$/.exec(step)?.[1];
    if (words) {
      const args = shell(`printf '%s\\0' ${words}`).split('\0').slice(0, -1);
      const { stdout, stderr } = await ctxstore(project, args, { env });
      return stdout + stderr;
    }
    if (step.startsWith('$')) return shell(step.slice(2));
    agent ??= open(project);
    const [, tool, input] = /^> (\w+) ?(.*)$/s.exec(step.replaceAll('\\\n', ''));
    return (await agent.call(tool, JSON.parse(input || '{}'))).text;
  };
  let steps = 0;
  for (const block of blocks) {
    const file = /\bfile=(\S+)/.exec(block.meta ?? '')?.[1];
    if (file) writeFiles(project.root, { [file]: `${block.value}\n` });
    for (const [step, shown] of block.lang === 'console' ? stepsOf(block.value) : []) {
      expectOutput(String(await run(step)).trim(), shown, step);
      steps += 1;
    }
  }
  expect(steps, `steps under "${heading}"`).toBeGreaterThan(0);
  return project;
}

function codeBlocksUnder(page, heading) {
  const text = readFileSync(new URL(`../../${page}`, import.meta.url), 'utf8');
  const nodes = remark().parse(text).children;
  const titleOf = ({ position }) => text.slice(position.start.offset, position.end.offset).replace(/^#+ /, '');
  const start = nodes.findIndex((node) => node.type === 'heading' && titleOf(node) === heading);
  if (start < 0) throw new Error(`${page} has no heading "${heading}"`);
  const end = nodes.findIndex((node, at) => at > start && node.type === 'heading' && node.depth <= nodes[start].depth);
  return nodes.slice(start, end < 0 ? undefined : end).filter((node) => node.type === 'code');
}

function stepsOf(transcript) {
  return transcript.split(/\n(?=[$>] )/).map((part) => {
    const [, step, shown] = /^((?:.*\\\n)*.*)\n?([\s\S]*)$/.exec(part);
    return [step, shown.trim()];
  });
}

function expectOutput(actual, shown, step) {
  const pieces = shown.split('…').map((piece) => piece.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  // Comparing the texts themselves, where the pattern fails, gives a readable difference.
  if (!new RegExp(`^${pieces.join('[\\s\\S]*')}$`).test(actual)) expect(actual, step).toBe(shown);
}
