// The front matter keys of each kind of record. The record types, the parser, the arguments of the write tools, the
// text of `read_records` and the exports all follow from these tables.

export const GUARDS = ['deny', 'read-first'] as const;
export type Guard = (typeof GUARDS)[number];

type List = readonly string[];

/** Each type of key, and what a record holds for it. */
export interface KeyValues {
  /** Sentences. Outside a list, a comma is part of the one sentence. */
  phrases: List;
  /** Words or short phrases, with commas between them. */
  words: List;
  /** Names of files or roles, with commas between them. */
  names: List;
  hosts: List;
  globs: List;
  /** Shell commands, or patterns for them. */
  commands: List;
  topics: List;
  ids: List;
  id: string | undefined;
  flag: boolean;
  guard: Guard | undefined;
}

export type KeyType = keyof KeyValues;

export interface KeySpec {
  readonly type: KeyType;
  /** Describes the argument that sets the key. A key without it is written only by the product. */
  readonly help?: string;
  /** For a flag: what `--no-NAME` means. */
  readonly negation?: string;
  /** Left out of the keys that `read_records` lists: it is in the record's first line, or is not for the agent. */
  readonly unlisted?: true;
}

type KeyTable = Readonly<Record<string, KeySpec>>;

/** In the order in which a new file has them. */
export const RECORD_KEYS = {
  task: {
    topics: { type: 'topics', help: 'Its topics' },
    depends_on: { type: 'ids', help: 'Tasks that must be done first' },
    supersedes: { type: 'ids', help: 'Tasks whose work it undid or redid' },
    superseded_by: { type: 'ids' },
    hosts: { type: 'hosts', help: 'The machines that it changes' },
    done_when: { type: 'commands', help: 'Commands that `ctxstore verify` runs' },
    reviewers: { type: 'names', help: 'Who must each report a pass before it is done' },
    sources: { type: 'names', help: "Files that it is about, from the project's root" },
  },
  decision: {
    when: { type: 'phrases', help: 'Situations, in the words and every language a person would ask in' },
    asks: { type: 'phrases', help: 'Symptoms and requests a person might type; never shown', unlisted: true },
    keywords: { type: 'words', help: 'Specific words that always bring it' },
    paths: { type: 'globs', help: 'File globs' },
    commands: { type: 'commands', help: 'Leading words; * matches anything' },
    hosts: { type: 'hosts', help: 'Only for these machines', unlisted: true },
    enforce: { type: 'guard', help: 'Make hooks refuse its paths and commands', unlisted: true },
    always: { type: 'flag', help: 'In every briefing; rare', negation: 'Only where its triggers apply' },
    topics: { type: 'topics', help: 'Its topics' },
    supersedes: { type: 'ids', help: 'Decisions that it replaces' },
    superseded_by: { type: 'ids' },
    refines: { type: 'ids', help: 'Decisions it is an exception to' },
    compatible: { type: 'ids', help: 'Similar decisions that it does not contradict' },
    from: { type: 'id', help: 'The task that made it; by default the current one' },
    examples: { type: 'phrases', help: 'Requests that must bring it, checked by `ctxstore doctor`' },
    counterexamples: { type: 'phrases', help: 'Requests that must not bring it' },
  },
  topic: {
    aliases: { type: 'words', help: 'Other words for it' },
    related: { type: 'topics', help: 'Related topics' },
    sources: { type: 'names', help: "The files that make it up, from the project's root" },
  },
} as const satisfies Record<string, KeyTable>;

export type Kind = keyof typeof RECORD_KEYS;

/** Keys that say which record this is. Every kind has them, and the parser reads each by name. */
const IDENTITY_KEYS = ['title', 'uid', 'formerly', 'refs', 'created', 'updated'];

type CamelCase<Name> = Name extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<CamelCase<Tail>>}` : Name;

/** The properties that a kind's keys give its records: `depends_on` gives `dependsOn`. */
export type PropertiesOf<K extends Kind, Table = (typeof RECORD_KEYS)[K]> = {
  readonly [Name in keyof Table as CamelCase<Name>]: Table[Name] extends KeySpec
    ? KeyValues[Table[Name]['type']]
    : never;
};

export interface RecordKey extends KeySpec {
  /** In the file, and as an argument. */
  readonly name: string;
  /** In a record. */
  readonly property: string;
}

function rowsOf(table: KeyTable): RecordKey[] {
  return Object.entries(table).map(([name, spec]) => {
    return { ...spec, name, property: name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()) };
  });
}

/** The tables as lists. */
export const KEYS_BY_KIND: Readonly<Record<Kind, readonly RecordKey[]>> = {
  task: rowsOf(RECORD_KEYS.task),
  decision: rowsOf(RECORD_KEYS.decision),
  topic: rowsOf(RECORD_KEYS.topic),
};

/** Every key that a file of this kind may have. */
export function keyNamesOf(kind: Kind): string[] {
  return [...IDENTITY_KEYS, ...(kind === 'topic' ? [] : ['status']), ...KEYS_BY_KIND[kind].map(({ name }) => name)];
}

/** Whether its values name other records or topics. Such keys are shown as links. */
export function isReference({ type }: KeySpec): boolean {
  return type === 'ids' || type === 'id' || type === 'topics';
}

/** The keys that have a value in this record. */
export function valuesOf(record: { readonly kind: Kind }): [key: RecordKey, value: List | string | true][] {
  return KEYS_BY_KIND[record.kind].flatMap((key) => {
    const value: KeyValues[KeyType] = Reflect.get(record, key.property);
    return value === true || (value && value.length > 0) ? [[key, value]] : [];
  });
}
