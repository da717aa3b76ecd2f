import { fold, isNumberedDecisionId, isTaskId } from '../../model/ids.ts';

const MAX_TITLE_CHARACTERS = 120;

export function stemOf(name: string): string {
  return name.replace(/(?<=.)(?:\.instructions)?\.[a-z]+$/i, '');
}

/** `use-tabs.md` gives `Use tabs`. */
export function titleFromName(name: string): string {
  const words = stemOf(name)
    .replace(/[-_\s]+/g, ' ')
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A text's first sentence, cut at a word if it is too long for a line in a list. */
export function titleFromText(text: string): string {
  const line = (text.trim().split('\n', 1)[0] ?? '').slice(0, 1000).replace(/\*\*(.+?)\*\*/g, '$1');
  const sentence = (
    /^(?:`[^`]*`|[^`])+?(?:(?<!\b(?:e\.g|i\.e|etc|vs)|^\d+)[.!?](?= )|[。！？])/u.exec(line)?.[0] ?? line
  )
    .replace(/[.。:：]$/, '')
    .trim();
  const characters = [...sentence];
  if (characters.length <= MAX_TITLE_CHARACTERS) return sentence;
  return `${characters
    .slice(0, MAX_TITLE_CHARACTERS)
    .join('')
    .replace(/\s\S{0,20}$/, '')}…`;
}

/** Gives each part of a whole an item of its own, even where two have one name. */
export function partNamer(whole: string): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const slug = [...words.join('-')].slice(0, 32).join('');
    const use = (uses.get(slug) ?? 0) + 1;
    uses.set(slug, use);
    return `${whole}#${slug}${use > 1 ? `~${use}` : ''}`;
  };
}

/** Any name as a topic's, which is also a file's name and must not look like an id. */
export function topicNameFor(name: string): string {
  const words = fold(name).match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['note'];
  const slug = [...words.join('-')].slice(0, 60).join('').replace(/-$/, '');
  return isTaskId(slug) || isNumberedDecisionId(slug) ? `${slug}-note` : slug;
}
