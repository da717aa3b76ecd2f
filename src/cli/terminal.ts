import { createInterface } from 'node:readline/promises';
import picocolors from 'picocolors';
import type { Terminal } from '../operations/session.ts';

const CLEAR_LINE = '\r\u001B[K';

/** Nothing for a script or an agent's shell, where nobody is there to be asked. */
export function findTerminal(): Terminal | undefined {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  return {
    progress: (text) => void process.stderr.write(CLEAR_LINE + text),
    ask,
    confirm: async (text, question) => /^(?:y|yes|네|예)$/i.test((await ask(text, `${question} [y/N]`)) ?? ''),
  };
}

async function ask(text: string, question: string): Promise<string | undefined> {
  if (process.stdin.readableEnded) return undefined;
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) => reader.once('close', () => resolve(undefined)));
  try {
    if (text) process.stderr.write(`${CLEAR_LINE}${text}\n`);
    return (await Promise.race([reader.question(`${question} `), closed]).catch(() => undefined))?.trim();
  } finally {
    reader.close();
  }
}

export function coloured(text: string, stream: { readonly isTTY?: boolean }, env: NodeJS.ProcessEnv): string {
  if (!stream.isTTY || env.NO_COLOR || env.TERM === 'dumb') return text;
  const { bold, cyan, dim, green, magenta, red, yellow } = picocolors.createColors(true);
  const byStatus: Record<string, (text: string) => string> = {
    done: green,
    active: magenta,
    blocked: red,
    proposed: yellow,
  };
  return text
    .replace(/^!.*/gm, (line) => yellow(line))
    .replace(
      /^([│├└─ ]*─ |)(\[[^\]\s]+\]) (.*?)( \((\w+)[^()]*\))?$/gm,
      (_, branch, id, title, marks = '', status = '') => {
        return `${dim(branch)}${cyan(id)} ${bold(title)}${(byStatus[status] ?? dim)(marks)}`;
      },
    );
}
