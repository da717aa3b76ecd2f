const ENVELOPE_PATH = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)/gm;
const UNIFIED_PATHS = /^--- (?:a\/)?([^\t\r\n]+).*\r?\n\+\+\+ (?:b\/)?([^\t\r\n]+)/gm;

/** The files that a patch changes, in the `*** Begin Patch` format of Codex and opencode, or as a unified diff. */
export function patchedPaths(patch: string): string[] {
  const matches = [...patch.matchAll(ENVELOPE_PATH), ...patch.matchAll(UNIFIED_PATHS)];
  const paths = matches.flatMap((match) => match.slice(1).filter((path) => path && path !== '/dev/null'));
  return [...new Set(paths)];
}
