import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { StoreError } from '../model/errors.ts';
import { isFolder } from '../store/place.ts';

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

export interface Asset {
  readonly type: string;
  readonly bytes: Buffer;
}

export type Assets = ReadonlyMap<string, Asset>;

/** The page's files by their URL paths. They are read once, so no request ever names a file on disk. */
export function loadAssets(folder: string): Assets {
  if (!isFolder(folder)) {
    throw new StoreError(
      'io',
      `The page's files are missing from ${folder}.`,
      'Run `npm run build`, or install again.',
    );
  }
  return new Map(
    readdirSync(folder).flatMap((name) => {
      const type = MEDIA_TYPES[extname(name)];
      if (!type) return [];
      return [[name === 'index.html' ? '/' : `/${name}`, { type, bytes: readFileSync(join(folder, name)) }] as const];
    }),
  );
}
