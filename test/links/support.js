import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { markdown } from '../support/scratch.js';

export const GUARD = markdown(
  { title: 'Never restart nginx', commands: ['systemctl restart nginx'], keywords: ['nginx'], enforce: 'deny' },
  'Reload it instead.',
);

/** Every entry under a folder with its time of change, to show that nothing was written. */
export function stampsIn(folder) {
  return ['.', ...readdirSync(folder, { recursive: true }).sort()].map(
    (name) => `${name} ${statSync(join(folder, name)).ctimeMs}`,
  );
}
