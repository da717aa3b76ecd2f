import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../fs/disk.ts';
import { hasPackages, installPackages, type PackageSet } from '../../fs/npm-packages.ts';
import { StoreError } from '../../model/errors.ts';
import type { Environment } from '../../store/place.ts';

const USE_ENDPOINT = 'use a server such as Ollama with `ctxstore model use`';
/** Together they are 300 MB. Their install script would only download CUDA libraries. */
const RUNTIME: PackageSet = {
  name: "the model's runtime",
  versions: { 'onnxruntime-node': '1.31.1', '@huggingface/tokenizers': '0.2.0' },
  advice: `Correct that and run the command again, or ${USE_ENDPOINT}.`,
};

export function hasRuntime(folder: string): boolean {
  return hasPackages(folder, RUNTIME);
}

export async function installRuntime(folder: string, env: Environment): Promise<void> {
  if (process.platform === 'darwin' && process.arch === 'x64') {
    throw new StoreError('refused', 'ONNX Runtime has no build for Intel Macs.', `Instead, ${USE_ENDPOINT}.`);
  }
  await installPackages(folder, RUNTIME, env);
  removeOtherPlatforms(folder);
}

/** The package carries the binaries of every system, under bin/ABI/PLATFORM. */
function removeOtherPlatforms(folder: string): void {
  const binaries = join(folder, 'node_modules/onnxruntime-node/bin');
  for (const abi of namesIn(binaries)) {
    const others = namesIn(join(binaries, abi)).filter((platform) => platform !== process.platform);
    for (const platform of others) rmSync(join(binaries, abi, platform), { recursive: true });
  }
}
