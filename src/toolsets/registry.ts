import type { Toolset } from '../model/config.ts';
import type { Operation } from '../operations/operation.ts';
import { OPERATIONS } from '../operations/registry.ts';
import { gates } from './diagnosis/gates/gates.ts';
import { investigate } from './diagnosis/investigate.ts';
import { triage } from './diagnosis/triage.ts';
import { brief } from './team/brief.ts';
import { report } from './team/report.ts';
import { wait } from './team/wait.ts';
import { think } from './thinking/think.ts';

/** A toolset's tools are off until the config or `mcp --toolsets` names it. Its commands always work. */
const TOOLSET_OPERATIONS: Record<Toolset, readonly Operation[]> = {
  thinking: [think],
  diagnosis: [triage, investigate, gates],
  team: [brief, report, wait],
};

/** What the command line and the MCP server offer: the core operations, then those of the toolsets. */
export const ALL_OPERATIONS: readonly Operation[] = [...OPERATIONS, ...Object.values(TOOLSET_OPERATIONS).flat()];
