import { readFileSync } from 'node:fs';
import { parseConfig } from '../markdown/config.ts';
import { decode } from '../markdown/encoding.ts';
import type { Toolset } from '../model/config.ts';
import { dispatch, withWarnings } from '../operations/dispatch.ts';
import type { Tool } from '../operations/operation.ts';
import type { Session } from '../operations/session.ts';
import { type Place, pathOf } from '../store/place.ts';
import { ALL_OPERATIONS } from '../toolsets/registry.ts';
import { INSTRUCTIONS } from './instructions.ts';
import type { Connection } from './sdk.ts';
import { toolDefinition } from './tools.ts';

/** `toolsets` are those that the command line turned on, besides the config's. */
export function connectionFor(session: Session, toolsets: readonly Toolset[]): Connection {
  const isOn = ({ toolset }: Tool): boolean =>
    toolset === 'core' || toolsets.includes(toolset) || configuredToolsets(session.place).includes(toolset);
  const listTools: Connection['listTools'] = () =>
    ALL_OPERATIONS.flatMap((each) => (each.tool && isOn(each.tool) ? toolDefinition(each, each.tool) : []));
  return {
    instructions: INSTRUCTIONS,
    listTools,
    async callTool(name, args) {
      const operation = ALL_OPERATIONS.find((each) => each.tool && each.name === name);
      if (!operation?.tool) {
        const names = listTools().map((tool) => tool.name);
        return { text: `There is no tool ${JSON.stringify(name)}. The tools are: ${names.join(', ')}.`, isError: true };
      }
      if (!isOn(operation.tool)) {
        const next = 'A person can turn it on with `toolsets` in .workgraph/config.yaml.';
        return { text: `${name} is in the toolset ${operation.tool.toolset}, which is off. ${next}`, isError: true };
      }
      const answer = await dispatch(operation, args, session);
      return { text: withWarnings(answer), isError: answer.error !== undefined };
    },
  };
}

/** Reads the one file itself, because listing the tools must not wait for the store to be indexed. */
function configuredToolsets(place: Place): readonly Toolset[] {
  for (const key of ['config.yaml', 'config.yml']) {
    try {
      return parseConfig(key, decode(readFileSync(pathOf(place, key))).text).config.toolsets;
    } catch {
      // A missing file turns nothing on, and the first call reports an unreadable one.
    }
  }
  return [];
}
