import type { Command } from 'commander';
import { toList } from '../markdown/lists.ts';
import { TOOLSETS, type Toolset } from '../model/config.ts';
import { StoreError } from '../model/errors.ts';
import { examplesHelp, placeRequest } from './conventions.ts';

/** The commands that are surfaces and not operations. Each loads its code only when it runs. */
export function addServerCommands(program: Command): void {
  program
    .command('mcp')
    .description('Serve the tools to an agent, over stdio')
    .option('--toolsets <list>', `Further toolsets to turn on (${TOOLSETS.join(', ')})`)
    .addHelpText('after', examplesHelp(['mcp', 'mcp --toolsets thinking,team']))
    .action(async (options: { toolsets?: string }) => {
      const toolsets = toList(options.toolsets ?? []).map(readToolset);
      const { runStdioServer } = await import('../mcp/stdio.ts');
      await runStdioServer(placeRequest(program), toolsets);
    });
  // main.ts runs hooks without loading the command line. This entry is for the help and the reference.
  program
    .command('hook')
    .description("Answer an agent's hook event, given on standard input")
    .argument('<client>', 'claude, codex, gemini or opencode')
    .addHelpText('after', examplesHelp(['hook claude < event.json']));
}

function readToolset(typed: string): Toolset {
  const toolset = TOOLSETS.find((each) => each === typed.toLowerCase());
  if (!toolset) throw new StoreError('usage', `"${typed}" is not a toolset.`, `Use any of ${TOOLSETS.join(', ')}.`);
  return toolset;
}
