import { readFileSync } from 'node:fs';

/** The opencode plugin's text. The build copies the file beside the bundle, so one address serves both. */
export function pluginSource(): string {
  return readFileSync(new URL('./opencode-plugin.js', import.meta.url), 'utf8');
}
