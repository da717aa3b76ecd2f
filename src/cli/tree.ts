import { parentId } from '../model/ids.ts';

/** Draws branches before the lines of turn-tasks whose parents are listed too. The lines must be in id order. */
export function asTree(text: string): string {
  const rows = text.split('\n').map((line) => ({ line, id: /^\[([^\]\s]+)\]/.exec(line)?.[1] ?? '' }));
  const listed = new Set(rows.map((row) => row.id));
  const lastTurns = new Map(rows.map(({ id }) => [parentId(id), id]));
  const branch = (id: string, isOwnLine: boolean): string => {
    const parent = parentId(id);
    if (parent === undefined || !listed.has(parent)) return '';
    const [last, other] = isOwnLine ? ['└─ ', '├─ '] : ['   ', '│  '];
    return branch(parent, false) + (lastTurns.get(parent) === id ? last : other);
  };
  return rows.map(({ line, id }) => branch(id, true) + line).join('\n');
}
