// Parsing is synchronous, so `import()` cannot serve. The bundler keeps a `require` lazy, and most processes never
// meet a file that needs `yaml` or iconv-lite.

function once<T>(load: () => T): () => T {
  let loaded: T | undefined;
  return () => (loaded ??= load());
}

export const grayMatter: () => typeof import('gray-matter') = once(() => require('gray-matter'));
export const yaml: () => typeof import('yaml') = once(() => require('yaml'));
export const iconv: () => typeof import('iconv-lite') = once(() => require('iconv-lite'));
