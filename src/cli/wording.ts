/** Whole phrases, because a record's own text may name a tool too. */
const COMMAND_PHRASES: readonly [RegExp, string][] = [
  [/search_workgraph with status "open"/g, '`ctxstore task list --status open`'],
  [/search_workgraph(?= lists (?:them|by topic)\.)/g, '`ctxstore search`'],
  [/read_records( \S+|)(?= (?:gives the rest|gives them whole|has them)\.)/g, '`ctxstore show$1`'],
  [/save_topic(?= can describe it\.)/g, '`ctxstore topic`'],
  [/\(read one with file\)/g, '(read one with --file)'],
];

/** Answers point to the tool that gives more. Someone who ran a command is pointed to a command. */
export function inCommandWords(text: string): string {
  return COMMAND_PHRASES.reduce((worded, [phrase, command]) => worded.replace(phrase, command), text);
}
