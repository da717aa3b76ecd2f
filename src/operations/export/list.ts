import { exportMediawiki } from './mediawiki.ts';
import { exportMermaid } from './mermaid.ts';
import { exportObsidian } from './obsidian.ts';

export const EXPORT_OPERATIONS = [exportObsidian, exportMediawiki, exportMermaid];
