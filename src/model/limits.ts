/** Limits far above real use. Past one, input is refused at once instead of slowing every call. */
export const MAX_RECORD_BYTES = 4 * 1024 * 1024;
export const MAX_FRONT_MATTER_BYTES = 64 * 1024;
export const MAX_YAML_ALIASES = 100;
export const MAX_YAML_DEPTH = 16;
export const MAX_TURN_DEPTH = 8;
export const MAX_ATTACHMENT_BYTES = 64 * 1024 * 1024;
export const MAX_QUERY_CHARACTERS = 100_000;
export const MAX_GLOB_CHARACTERS = 500;
export const MAX_GLOB_WILDCARDS = 16;
/** Only the start of a longer text is searchable, so that a pasted log stalls no call. */
export const MAX_INDEXED_CHARACTERS = 64 * 1024;
