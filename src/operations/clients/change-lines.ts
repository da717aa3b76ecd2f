import type { FileChange } from '../../clients/save-drafts.ts';

export function changeLines(files: readonly FileChange[]): string[] {
  return files.map(({ path, change }) => `  ${change.padEnd(7)} ${path}`);
}
