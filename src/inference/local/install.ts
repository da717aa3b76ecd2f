import { constants, copyFileSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findStats, namesIn } from '../../fs/disk.ts';
import { hashBytes, hashName } from '../../fs/hash.ts';
import { withLock } from '../../fs/lock.ts';
import { StoreError } from '../../model/errors.ts';
import { isFolder, type Place } from '../../store/place.ts';
import {
  type InstalledModel,
  installedFolder,
  modelsFolder,
  readModelSettings,
  writeModelSettings,
} from '../settings.ts';
import { checksumOf, downloadHubFile, type HubModel, listHubFiles } from './hub.ts';
import { LocalEmbedder, unloadModel } from './local-embedder.ts';
import { chooseFiles } from './model-files.ts';
import { checkPlatform, hasRuntime, installRuntime } from './runtime.ts';

const DEFAULT_MODEL: HubModel = {
  repository: 'ibm-granite/granite-embedding-97m-multilingual-r2',
  revision: '835ad14087e140460703cf0fae09f97d469d65c2',
};
const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w./-]*))?$/;

type Progress = (text: string) => void;

/** A model's files, ready in a folder of their own. */
interface Fetched {
  readonly name: string;
  readonly weights: string;
  readonly files: readonly string[];
}

function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6)} MB`;
}

/**
 * Makes `source`, a folder or a name on the hub, the user's embedding model. The model in use is replaced only once
 * the new one has embedded a text.
 */
export function installModel(place: Place, source: string | undefined, progress: Progress): Promise<InstalledModel> {
  const { home } = place;
  checkPlatform();
  const from = source === undefined ? DEFAULT_MODEL : readSource(place, source);
  // Named after the source, so that a download that was cut short continues.
  const staging = join(modelsFolder(home), 'incoming', hashName(JSON.stringify(from)));
  mkdirSync(modelsFolder(home), { recursive: true });
  return withLock(modelsFolder(home), async () => {
    const { installed: previous } = readModelSettings(home);
    const fetched = typeof from === 'string' ? copy(from, staging) : await download(from, staging, place, progress);
    const model = await identify(fetched, staging);
    const isPrevious = model.id === previous?.id;
    const hadRuntime = hasRuntime(home);
    if (!hadRuntime) await installRuntime(place, progress);
    await unloadModel(home, model);
    remove(installedFolder(home, model));
    renameSync(staging, installedFolder(home, model));
    remove(dirname(staging));
    progress('Loading the model…');
    await tryModel(home, model).catch(async (error) => {
      if (!isPrevious) remove(installedFolder(home, model));
      if (!isPrevious || !hadRuntime) throw error;
      // These very files have worked before, so the fault is in the runtime. Only then does a repair need npm.
      await installRuntime(place, progress);
      await unloadModel(home, model);
      await tryModel(home, model);
    });
    writeModelSettings(home, { ...readModelSettings(home), installed: model, embed: undefined });
    if (previous && !isPrevious) {
      await unloadModel(home, previous);
      remove(installedFolder(home, previous));
    }
    return model;
  });
}

/** Removes the model, its runtime, the endpoints and all vectors. Returns whether there were any. */
export async function removeModels(home: string): Promise<boolean> {
  const hadAny = namesIn(modelsFolder(home)).length > 0;
  let installed: InstalledModel | undefined;
  try {
    ({ installed } = readModelSettings(home));
  } catch {
    // Broken settings can be removed too. A process that still runs then ends by itself.
  }
  remove(modelsFolder(home));
  if (installed) await unloadModel(home, installed);
  return hadAny;
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function readSource({ cwd }: Place, source: string): string | HubModel {
  if (isFolder(resolve(cwd, source))) return resolve(cwd, source);
  const [, repository, revision] = HUB_NAME.exec(source.replace(/^https:\/\/huggingface\.co\//, '')) ?? [];
  if (repository) return { repository, revision: revision ?? usualRevision(repository) };
  throw new StoreError(
    'usage',
    `"${source}" is neither a folder nor a name on Hugging Face.`,
    'Give a folder that holds tokenizer.json and onnx/model.onnx, or OWNER/NAME, or nothing for the default model.',
  );
}

function copy(folder: string, staging: string): Fetched {
  const chosen = chooseFiles(folder, (path) => findStats(join(folder, path))?.isFile() === true);
  remove(staging);
  for (const path of chosen.files) {
    mkdirSync(dirname(join(staging, path)), { recursive: true });
    copyFileSync(join(folder, path), join(staging, path), constants.COPYFILE_FICLONE);
  }
  return { name: folder, ...chosen };
}

async function download(model: HubModel, staging: string, { env }: Place, progress: Progress): Promise<Fetched> {
  const offered = await listHubFiles(model, env);
  const chosen = chooseFiles(model.repository, (path) => offered.some((file) => file.path === path));
  const files = offered.filter((file) => chosen.files.includes(file.path));
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  for (const file of files) {
    await downloadHubFile(model, file, staging, env, (bytes) =>
      progress(
        `Downloading ${model.repository}: ${Math.floor(((done + bytes) / total) * 100)}% of ${megabytes(total)}`,
      ),
    );
    done += file.size;
  }
  return { name: nameOf(model), ...chosen };
}

/** The shortest name that `readSource` reads as this revision. */
function nameOf({ repository, revision }: HubModel): string {
  return revision === usualRevision(repository) ? repository : `${repository}@${revision}`;
}

function usualRevision(repository: string): string {
  return repository === DEFAULT_MODEL.repository ? DEFAULT_MODEL.revision : 'main';
}

async function identify({ name, weights, files }: Fetched, folder: string): Promise<InstalledModel> {
  const paths = files.map((file) => join(folder, file));
  const id = hashBytes((await Promise.all(paths.map((path) => checksumOf(path)))).join());
  return { name, id, weights, bytes: paths.reduce((sum, path) => sum + statSync(path).size, 0) };
}

async function tryModel(home: string, model: InstalledModel): Promise<void> {
  const embedder = new LocalEmbedder(home, model);
  try {
    await embedder.embed({ texts: ['A first text.'], role: 'query' });
  } catch (error) {
    const next = 'Nothing was installed. Check that it is an embedding model, and that its files are whole.';
    throw error instanceof StoreError ? new StoreError(error.code, error.message, next) : error;
  } finally {
    embedder.close();
  }
}
