// Downloads a model's files from Hugging Face.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { findStats } from '../../fs/disk.ts';
import { StoreError, systemCode } from '../../model/errors.ts';
import type { Environment } from '../../store/place.ts';
import { networkCause } from '../endpoint.ts';

export interface HubModel {
  readonly repository: string;
  readonly revision: string;
}

const ATTEMPTS = 3;
const RETRY_MS = 500;
const STALL_MS = 60_000;

const HUB_FILE = z.object({
  path: z.string(),
  size: z.number(),
  /** Git's hash of a small file. */
  oid: z.string(),
  /** The SHA-256 of a large one. */
  lfs: z.object({ oid: z.string() }).nullish(),
});
export type HubFile = z.infer<typeof HUB_FILE>;

export async function listHubFiles(model: HubModel, env: Environment): Promise<HubFile[]> {
  const path = `api/models/${model.repository}/tree/${encodeURIComponent(model.revision)}?recursive=true`;
  return retrying(model, async () => {
    const response = await request(model, path, env, { signal: AbortSignal.timeout(STALL_MS) });
    const listing = z.array(HUB_FILE).safeParse(await response.json());
    if (!listing.success) throw new Error('the answer is not a list of files');
    return listing.data;
  });
}

/** Continues from what an earlier attempt left in `folder`. When it returns, the file matches the hub's checksum. */
export function downloadHubFile(
  model: HubModel,
  file: HubFile,
  folder: string,
  env: Environment,
  onProgress: (bytes: number) => void,
): Promise<void> {
  const target = join(folder, file.path);
  const path = `${model.repository}/resolve/${encodeURIComponent(model.revision)}/${file.path}`;
  mkdirSync(dirname(target), { recursive: true });
  return retrying(model, async () => {
    const had = findStats(target)?.size;
    if (had === undefined || had < file.size) {
      const stalled = new AbortController();
      const timer = setTimeout(() => stalled.abort(new Error('the download stalled')), STALL_MS);
      try {
        const headers: Record<string, string> = had ? { range: `bytes=${had}-` } : {};
        const response = await request(model, path, env, { headers, signal: stalled.signal });
        const isContinued = response.status === 206;
        const output = createWriteStream(target, { flags: isContinued ? 'a' : 'w' });
        await pipeline(async function* () {
          let bytes = isContinued ? (had ?? 0) : 0;
          for await (const chunk of response.body ?? []) {
            timer.refresh();
            bytes += chunk.length;
            onProgress(bytes);
            yield chunk;
          }
        }, output);
      } finally {
        clearTimeout(timer);
      }
    }
    const checksum = file.lfs ? await checksumOf(target) : await checksumOf(target, 'sha1', `blob ${file.size}\0`);
    if (checksum === (file.lfs ?? file).oid) return;
    rmSync(target);
    throw new Error(`${file.path} does not match its checksum`);
  });
}

export async function checksumOf(path: string, algorithm = 'sha256', prefix = ''): Promise<string> {
  const hash = createHash(algorithm).update(prefix);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

async function request(
  { repository, revision }: HubModel,
  path: string,
  env: Environment,
  { headers, signal }: { headers?: Record<string, string>; signal: AbortSignal },
): Promise<Response> {
  const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const response = await fetch(`${hub}/${path}`, {
    headers: { ...headers, ...(env.HF_TOKEN && { authorization: `Bearer ${env.HF_TOKEN}` }) },
    signal,
  });
  if (response.ok) return response;
  await response.body?.cancel();
  if (![401, 403, 404].includes(response.status)) throw new Error(`the hub answered ${response.status}`);
  throw new StoreError(
    'not-found',
    `${hub} does not offer ${repository} at revision ${revision} (it answered ${response.status}).`,
    'Check the name, or set HF_TOKEN for a private model. NAME@REVISION asks for another revision, and a folder also works.',
  );
}

async function retrying<Result>({ repository }: HubModel, attempt: () => Promise<Result>): Promise<Result> {
  for (let count = 1; ; count++) {
    try {
      return await attempt();
    } catch (error) {
      // A refusal or a full disk would only happen again.
      if (error instanceof StoreError || systemCode(error)) throw error;
      if (count === ATTEMPTS) {
        throw new StoreError(
          'io',
          `${repository} could not be downloaded: ${networkCause(error)}.`,
          'Run the command again to continue. Behind a proxy, download the model yourself and name its folder.',
        );
      }
      await sleep(RETRY_MS * count);
    }
  }
}
