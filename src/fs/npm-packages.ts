// Large packages that few people need are installed on request, each set in a folder of its own, and are no dependency
// of ctxstore.
import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { StoreError, systemCode } from '../model/errors.ts';
import { findBytes, namesIn } from './disk.ts';

/** Written last, so that an installation that was cut short is done again. */
const RECEIPT = 'installed.json';

export interface PackageSet {
  /** What a message calls them. */
  readonly name: string;
  readonly versions: Readonly<Record<string, string>>;
  /** What to do when they cannot be installed. */
  readonly advice: string;
}

export function hasPackages(folder: string, { versions }: PackageSet): boolean {
  return (
    findBytes(join(folder, RECEIPT))?.toString() === JSON.stringify(versions) &&
    Object.keys(versions).every((name) => namesIn(join(folder, 'node_modules', name)).includes('package.json'))
  );
}

/**
 * Through the user's own npm, so that their registry and proxy settings apply and npm checks the checksums. No install
 * script is run. The caller holds a lock.
 */
export async function installPackages(folder: string, packages: PackageSet, env: NodeJS.ProcessEnv): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: packages.versions }));
  const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel', 'error'];
  try {
    await promisify(execFile)('npm', args, { cwd: folder, env });
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim().split('\n').slice(0, 4).join('\n');
    const cause = systemCode(error) === 'ENOENT' ? 'npm is not on the PATH.' : said;
    throw new StoreError('io', `npm could not install ${packages.name}: ${cause}`, packages.advice);
  }
  writeFileSync(join(folder, RECEIPT), JSON.stringify(packages.versions));
}
