import { z } from 'zod';
import type { Page, Pages } from '../../exporters/pages.ts';
import { StoreError } from '../../model/errors.ts';
import { findTopicName, getRecord, scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { text } from '../schema.ts';
import type { Session } from '../session.ts';
import { includeGlobal, sourceOf } from './request.ts';

export const exportMermaid = defineOperation({
  name: 'export_mermaid',
  effect: 'read',
  input: z.object({
    id: text('A task, a decision or a topic. By default, the current task'),
    global: includeGlobal,
  }),
  commands: [
    {
      name: 'export mermaid',
      summary: 'Print the graph of a task or a topic as a Mermaid flowchart',
      positional: ['id?'],
      rawOutput: true,
      examples: ['export mermaid T7', 'export mermaid nginx > nginx.mmd'],
    },
  ],
  async run({ id: typed, global }, session) {
    const id = typed ?? session.activatedTask()?.id;
    if (id === undefined) {
      throw new StoreError(
        'usage',
        'There is no current task to draw.',
        'Name a task or a topic, as in `export mermaid T7`.',
      );
    }
    const { diagramOf } = await import('../../exporters/mermaid.ts');
    const { pages } = await sourceOf(session, global || scopeOfTyped(id) === 'global');
    const diagram = diagramOf(pages, getSubject(session, pages, id));
    if (diagram.omitted.records + diagram.omitted.links > 0) {
      session.warn('The graph is too large to draw whole. Name a turn or a narrower topic to see the rest.');
    }
    return diagram;
  },
  render: (diagram) => diagram.text,
});

function getSubject(session: Session, pages: Pages, id: string): Page {
  const name = session.graph.find(id) ? undefined : findTopicName(session, id);
  const page = name === undefined ? pages.find(getRecord(session, id)) : pages.findTopic(name);
  if (!page) throw new StoreError('not-found', `Only the host-wide store has ${id}.`, 'Add --global.');
  return page;
}
