import type { Scope } from '../model/ids.ts';
import type { Session } from './session.ts';

/** Agents name files by absolute paths, which would match nothing in another checkout or on another host. */
export function fromProjectRoot({ place }: Session, paths: string[] | undefined, scope: Scope): string[] | undefined {
  if (scope === 'global') return paths;
  const prefix = `${place.checkout}/`;
  return paths?.map((path) => (path.startsWith(prefix) ? path.slice(prefix.length) || '**' : path));
}
