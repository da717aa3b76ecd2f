import { z } from 'zod';
import type { Collection, Draft, LinkedText } from '../draft.ts';
import type { SourceFile } from '../listing.ts';
import { findSecret, type ImportSource } from '../source.ts';
import { topicNameFor } from '../text/titles.ts';

const name = z.string().trim().min(1);
const LINE = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('entity'),
    name,
    entityType: z.string().default(''),
    observations: z.array(z.string()).default([]),
  }),
  z.object({ type: z.literal('relation'), from: name, to: name, relationType: z.string().default('relates to') }),
]);

interface Entity {
  type: string;
  readonly observations: string[];
  readonly relations: { readonly verb: string; readonly to: string }[];
}

/** The file of the reference MCP memory server. Each entity becomes a topic, related as the entities are. */
export function readMemory(source: ImportSource): Collection[] {
  const isMemory = (file: SourceFile): boolean =>
    /\.jsonl$|memory.*\.json$/i.test(file.name) &&
    /^\{.*"type":\s*"(?:entity|relation)"/m.test(source.peek(file).slice(0, 65_536));
  return source.take(isMemory).map((file) => ({
    format: 'memory',
    folder: file.path,
    drafts: [...readEntities(source, file)].map(([title, entity]) => toDraft(title, entity, file)),
  }));
}

function readEntities(source: ImportSource, file: SourceFile): Map<string, Entity> {
  const entities = new Map<string, Entity>();
  const entityNamed = (title: string): Entity => {
    const entity = entities.get(title) ?? { type: '', observations: [], relations: [] };
    entities.set(title, entity);
    return entity;
  };
  for (const [index, text] of (source.findRawText(file) ?? '').split('\n').entries()) {
    if (text.trim() === '') continue;
    const skip = (reason: string): undefined => source.skip(file.path, `line ${index + 1}: ${reason}`);
    const line = LINE.safeParse(parseJson(text)).data ?? skip('neither an entity nor a relation');
    if (line?.type === 'relation') entityNamed(line.from).relations.push({ verb: line.relationType, to: line.to });
    if (line?.type !== 'entity') continue;
    const entity = entityNamed(line.name);
    entity.type ||= line.entityType;
    for (const observation of line.observations) {
      const secret = findSecret(observation);
      if (secret) skip(`an observation is ${secret}`);
      else entity.observations.push(observation);
    }
  }
  return entities;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function toDraft(title: string, { type, observations, relations }: Entity, file: SourceFile): Draft {
  const body: LinkedText = [
    type ? `Type: ${type}\n\n` : '',
    ...observations.map((observation) => `- ${observation.trim().replaceAll('\n', '\n  ')}\n`),
    ...relations.flatMap(({ verb, to }) => [`- ${verb} `, { item: to, written: to }, '\n']),
  ];
  return {
    kind: 'topic',
    item: title,
    sources: [file.path],
    preferredId: topicNameFor(title),
    title: [title],
    keys: {},
    references: { related: [...new Set(relations.map(({ to }) => to))].filter((to) => to !== title) },
    body,
  };
}
