import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../fs/atomic.ts';
import { decode } from '../markdown/encoding.ts';
import { StoreError } from '../model/errors.ts';

/** A model that `model install` put in the user's folder. */
export interface InstalledModel {
  /** What `model install` takes to install it again: its name on the hub, or the folder that it was copied from. */
  readonly name: string;
  /** From the checksums of its files. It names the model's folder, its process and its vectors. */
  readonly id: string;
  /** The ONNX file, relative to the model's folder. */
  readonly weights: string;
  readonly bytes: number;
}

/** A model behind an OpenAI-compatible server. */
export interface EndpointModel {
  readonly url: string;
  readonly name: string;
}

/** The user's choice of models. Nothing in a store can add to it. */
export interface ModelSettings {
  readonly installed?: InstalledModel;
  /** Used in place of the installed model. */
  readonly embed?: EndpointModel;
  readonly chat?: EndpointModel;
}

const REQUIRED = { installed: ['name', 'id', 'weights'], embed: ['url', 'name'], chat: ['url', 'name'] };

export function modelsFolder(home: string): string {
  return join(home, 'models');
}

export function installedFolder(home: string, { id }: Pick<InstalledModel, 'id'>): string {
  return join(modelsFolder(home), id);
}

export function runtimeFolder(home: string): string {
  return join(modelsFolder(home), 'runtime');
}

export function settingsPath(home: string): string {
  return join(modelsFolder(home), 'settings.json');
}

export function readModelSettings(home: string): ModelSettings {
  // Every call asks, and looking is much cheaper than failing to read.
  if (!existsSync(settingsPath(home))) return {};
  try {
    const settings = JSON.parse(decode(readFileSync(settingsPath(home))).text);
    for (const [part, keys] of Object.entries(REQUIRED)) {
      const missing = settings[part] && keys.find((key) => typeof settings[part][key] !== 'string');
      if (missing) throw new Error(`${part}.${missing} is missing`);
    }
    return settings;
  } catch (error) {
    throw new StoreError(
      'broken-file',
      `${settingsPath(home)} cannot be read: ${(error as Error).message}.`,
      'Correct it, or run `ctxstore model remove` and set the model up again.',
    );
  }
}

export function writeModelSettings(home: string, settings: ModelSettings): void {
  writeAtomically(settingsPath(home), `${JSON.stringify(settings, undefined, 2)}\n`);
}
