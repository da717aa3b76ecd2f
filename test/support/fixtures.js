import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { scratchProject } from './scratch.js';

function fixturePath(name) {
  return fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));
}

/** A scratch project that starts as a copy of a folder under fixtures/. */
export function fixtureProject(name, options) {
  const project = scratchProject({}, options);
  cpSync(fixturePath(name), project.root, { recursive: true });
  return project;
}

export function tokensOf(text) {
  return encode(text).length;
}
