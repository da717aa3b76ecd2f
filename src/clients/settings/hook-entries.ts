import type { Client, EventConfig } from '../client.ts';
import type { PendingFiles, Setting } from '../pending-files.ts';
import { JsonFile } from './json-file.ts';

/** Our handlers under `hooks`, in the shape that Claude Code, Codex and Gemini CLI share. */
export function hookEntries(pending: PendingFiles, path: string, client: Client, handlerKeys: object): Setting {
  const file = new JsonFile(pending, path);
  const events = Object.entries(client.events);
  const call = `ctxstore hook ${client.name}`;
  // A clone may lack ctxstore. Clients would then show an error at every event, or take it for a refusal.
  const command = `command -v ctxstore >/dev/null && ${call} || true`;
  const olderCommands = [call, `${call} || true`];
  const isOurs = (handler: { command?: unknown } | null): boolean =>
    new RegExp(`\\bctxstore\\b.* hook ${client.name}\\b`).test(String(handler?.command));

  const find = (event: string) => {
    const groups = file.get(['hooks', event]);
    for (const [index, group] of (Array.isArray(groups) ? groups : []).entries()) {
      const at = Array.isArray(group?.hooks) ? group.hooks.findIndex(isOurs) : -1;
      if (at < 0) continue;
      const groupKeys = ['hooks', event, index];
      const { matcher, hooks } = group;
      return {
        groupKeys,
        keys: [...groupKeys, 'hooks', at],
        matcher,
        command: hooks[at].command,
        isAlone: hooks.length === 1,
      };
    }
    return undefined;
  };

  return {
    path,
    isWired: () => events.some(([event]) => find(event)),
    wire() {
      // If the person has changed the command, for example to a full path, new events need the same change.
      const edited = events
        .map(([event]) => find(event)?.command)
        .find((each) => each && !olderCommands.includes(each));
      for (const [event, config] of events) {
        const [found, matcher] = [find(event), matcherOf(client, config)];
        if (!found) {
          const handler = { type: 'command', command: edited ?? command, ...handlerKeys };
          file.add(['hooks', event, -1], { matcher, hooks: [handler] });
          continue;
        }
        if (olderCommands.includes(found.command)) file.replace([...found.keys, 'command'], command);
        if (
          found.isAlone &&
          found.matcher !== matcher &&
          found.matcher === matcherOf(client, withoutSubagents(config))
        ) {
          file.replace([...found.groupKeys, 'matcher'], matcher);
        }
      }
    },
    unwire() {
      for (const [event] of events) {
        for (let found = find(event); found; found = find(event))
          file.remove(found.isAlone ? found.groupKeys : found.keys);
      }
    },
  };
}

function matcherOf(client: Client, { tools, trigger }: EventConfig): string | undefined {
  if (!tools) return trigger;
  const names = Object.entries(client.tools).flatMap(([name, kind]) => (tools.includes(kind) ? name : []));
  return `^(${[...names, `${client.mcpPrefix}.*`].join('|')})$`;
}

/** As version 0.1 registered the event. Any other matcher is the person's own, and stays. */
function withoutSubagents(config: EventConfig): EventConfig {
  return { ...config, tools: config.tools?.filter((kind) => kind !== 'subagent') };
}
