/** JSON from another program, whose shape is not to be trusted. */
export type JsonObject = Readonly<Record<string, unknown>>;

/** Takes an object, or the JSON text of one. Anything else gives an empty object. */
export function asObject(value: unknown): JsonObject {
  try {
    const parsed: unknown = typeof value === 'string' ? JSON.parse(value.trim()) : value;
    return typeof parsed === 'object' && parsed !== null ? (parsed as JsonObject) : {};
  } catch {
    return {};
  }
}

/** The first of these keys that holds any text. */
export function textAt(object: JsonObject, ...keys: string[]): string | undefined {
  return keys.map((key) => object[key]).find((value): value is string => typeof value === 'string' && value !== '');
}

/** Every string in a value. Clients wrap a tool's text in different ways, and some then encode that as JSON. */
export function textsIn(value: unknown): string[] {
  const inner = Object.values(asObject(value));
  return inner.length === 0 && typeof value === 'string' ? [value] : inner.flatMap(textsIn);
}

/** The text of a message whose content is a list of parts, as model APIs write it. */
export function textOfParts(parts: unknown): string | undefined {
  const texts = (Array.isArray(parts) ? parts : []).flatMap((part) => textAt(asObject(part), 'text') ?? []);
  return texts.join('\n') || undefined;
}
