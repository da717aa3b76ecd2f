import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../fs/disk.ts';
import { hasPackages, installPackages, type PackageSet } from '../../fs/npm-packages.ts';
import { StoreError } from '../../model/errors.ts';
import type { Place } from '../../store/place.ts';
import { runtimeFolder } from '../settings.ts';

const USE_ENDPOINT = 'use a server such as Ollama with `ctxstore model use`';
/** Together they are 300 MB. Their install script would only download CUDA libraries. */
const RUNTIME: PackageSet = {
  name: "the model's runtime",
  versions: { 'onnxruntime-node': '1.31.1', '@huggingface/tokenizers': '0.2.0' },
  advice: `Correct that and run the command again, or ${USE_ENDPOINT}.`,
};

export function hasRuntime(home: string): boolean {
  return hasPackages(runtimeFolder(home), RUNTIME);
}

export function checkPlatform(): void {
  if (process.platform === 'darwin' && process.arch === 'x64') {
    throw new StoreError('refused', 'ONNX Runtime has no build for Intel Macs.', `Instead, ${USE_ENDPOINT}.`);
  }
}

export async function installRuntime({ home, env }: Place, progress: (text: string) => void): Promise<void> {
  const folder = runtimeFolder(home);
  progress('Installing ONNX Runtime with npm…');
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
