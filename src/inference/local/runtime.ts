import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findBytes, namesIn } from '../../fs/disk.ts';
import { StoreError, systemCode } from '../../model/errors.ts';
import type { Environment } from '../../store/place.ts';

/** Together they are 300 MB, so they are installed for those who ask and are no dependency of ctxstore. */
const PACKAGES = { 'onnxruntime-node': '1.31.1', '@huggingface/tokenizers': '0.2.0' };
/** Written last, so that an installation that was cut short is done again. */
const RECEIPT = 'installed.json';
const USE_ENDPOINT = 'use a server such as Ollama with `ctxstore model use`';

export function hasRuntime(folder: string): boolean {
  return (
    findBytes(join(folder, RECEIPT))?.toString() === JSON.stringify(PACKAGES) &&
    Object.keys(PACKAGES).every((name) => namesIn(join(folder, 'node_modules', name)).includes('package.json'))
  );
}

/** Through the user's own npm, so that their registry and proxy settings apply and npm checks the checksums. */
export async function installRuntime(folder: string, env: Environment): Promise<void> {
  if (process.platform === 'darwin' && process.arch === 'x64') {
    throw new StoreError('refused', 'ONNX Runtime has no build for Intel Macs.', `Instead, ${USE_ENDPOINT}.`);
  }
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: PACKAGES }));
  // Its install script would only download CUDA libraries.
  const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel', 'error'];
  try {
    await promisify(execFile)('npm', args, { cwd: folder, env });
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim().split('\n').slice(0, 4).join('\n');
    throw new StoreError(
      'io',
      `npm could not install the model's runtime: ${systemCode(error) === 'ENOENT' ? 'npm is not on the PATH.' : said}`,
      `Correct that and run the command again, or ${USE_ENDPOINT}.`,
    );
  }
  removeOtherPlatforms(folder);
  writeFileSync(join(folder, RECEIPT), JSON.stringify(PACKAGES));
}

/** The package carries the binaries of every system, under bin/ABI/PLATFORM. */
function removeOtherPlatforms(folder: string): void {
  const binaries = join(folder, 'node_modules/onnxruntime-node/bin');
  for (const abi of namesIn(binaries)) {
    const others = namesIn(join(binaries, abi)).filter((platform) => platform !== process.platform);
    for (const platform of others) rmSync(join(binaries, abi, platform), { recursive: true });
  }
}
