import { relative } from 'node:path';
import { oneLine, summarise } from '../../answers/lines.ts';
import type { Hosts } from '../../graph/standing.ts';
import { findLinks } from '../../markdown/links.ts';
import { bare, scopeOf } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { getRecord } from '../../operations/lookup.ts';
import type { Session } from '../../operations/session.ts';
import { type Place, pathOf } from '../../store/place.ts';
import type { FindRecord } from '../prose/to-prose.ts';
import type { Item } from '../shapes.ts';

const MAX_TITLE_CHARACTERS = 300;
const TOPIC_PREFIX = 'topic:';

/** A record, or the name of a topic that has no file. */
export type Subject = WorkRecord | string;

/** Turns records into the items that the page lists, and their refs back into records, for one request. */
export class Items {
  readonly #session: Session;
  readonly hosts: Hosts;

  constructor(session: Session) {
    this.#session = session;
    this.hosts = session.hosts();
  }

  of(subject: Subject): Item {
    const ref = this.refOf(subject);
    if (typeof subject === 'string') return { ref, id: subject, kind: 'topic', title: subject };
    const summary = summarise(this.#session.graph, subject, this.hosts);
    return { ...summary, ref, title: oneLine(summary.title, MAX_TITLE_CHARACTERS) };
  }

  /** What `source` means by an id, which may be nothing. */
  named(id: string, source?: WorkRecord): Item {
    const subject = this.find(id, source);
    return subject ? this.of(subject) : { ref: id, id, title: '' };
  }

  /** Resolves the links in this record's text, by the rules that make them edges of the graph. */
  linkedFrom(source: WorkRecord): FindRecord {
    return (link) => {
      const [id] = findLinks(source.key, link);
      return id === undefined ? undefined : this.named(id, source);
    };
  }

  find(id: string, source?: WorkRecord): Subject | undefined {
    const { graph } = this.#session;
    const record = source ? graph.resolve(source, id) : graph.find(id);
    return record ?? (graph.hasTopic(bare(id)) ? this.topic(bare(id)) : undefined);
  }

  topic(name: string): Subject {
    return this.#session.graph.topicFiles(name)[0] ?? name;
  }

  refOf(subject: Subject): string {
    if (typeof subject === 'string') return TOPIC_PREFIX + subject;
    return this.#session.graph.withId(subject.id).length > 1 ? subject.key : subject.id;
  }

  get(ref: string): Subject {
    const { graph } = this.#session;
    const name = ref.startsWith(TOPIC_PREFIX) ? ref.slice(TOPIC_PREFIX.length) : undefined;
    if (name !== undefined && graph.hasTopic(name)) return this.topic(name);
    return graph.atKey(ref) ?? this.find(ref) ?? getRecord(this.#session, name ?? ref);
  }
}

export function findTopicName(subject: Subject): string | undefined {
  if (typeof subject === 'string') return subject;
  return subject.kind === 'topic' ? bare(subject.id) : undefined;
}

/** As it would be typed in the project's root. */
export function shownPath(place: Place, key: string): string {
  const path = pathOf(place, key);
  return scopeOf(key) === 'project' ? relative(place.root, path) : path;
}
