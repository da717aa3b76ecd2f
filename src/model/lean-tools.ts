/** The tools of `mcp --lean` that run another tool, named in their `tool` argument. */
export const GATEWAYS = { read: 'read_workgraph', write: 'write_workgraph' } as const;

export interface NamedCall {
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/**
 * The call that a gateway's call stands for. Any other call comes back unchanged. Models also send `args` as JSON
 * text, or put the arguments beside `tool`, so both are accepted.
 */
export function unwrapToolCall(name: string, input: NamedCall['input']): NamedCall {
  if (name !== GATEWAYS.read && name !== GATEWAYS.write) return { name, input };
  const { tool, args, ...beside } = input;
  return { name: typeof tool === 'string' ? tool.trim() : '', input: { ...beside, ...argumentsIn(args) } };
}

/** What is no object stays under `args`, where the server finds it and refuses the call. */
function argumentsIn(args: unknown): object {
  try {
    const value: unknown = (typeof args === 'string' ? JSON.parse(args || '{}') : args) ?? {};
    return typeof value === 'object' && !Array.isArray(value) ? (value as object) : { args };
  } catch {
    return { args };
  }
}
