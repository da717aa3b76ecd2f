// Finds the sentence in which a prompt lays down a rule for later work. "Always" and "never" also describe faults
// ("it always crashes"), so they count only in an order.

/** The middle of a long prompt is pasted material. */
const END_CHARACTERS = 1000;
const MAX_RULE_CHARACTERS = 300;
/** A shorter sentence, such as "Remember that", is about the one before it. */
const MIN_RULE_CHARACTERS = 18;

const CUE =
  /never|always|ever|again|now on|forward|future|henceforth|next time|remember|rule|다시는|앞으로|부터|기억|명심|잊지|항상|언제나|매번|절대|무조건|今後|これから|二度と|覚えて|常に|絶対/i;
const ORDER_START = String.raw`(?:^|[,:;—] ?|\b(?:please|and|but|so|also|just|to) )`;
/** After "always" or "never", a word that is no verb in an order. */
const NOT_A_VERB = String.raw`(?!(?:mind|the|an?|on|in|at|been|seen|saw|had|got|was|is|did|done|heard|knew|thought|true|false|null|empty|\w+(?<!e)ed|\w{3,}ing|\w+[^su]s)\b)`;
const KOREAN_PROHIBITION = '(?:지 ?(?:마|말아|말 ?것|말고|말자|않도록)|금지|안 ?(?:돼|된다|됩니다))';
const KOREAN_ORDER = `(?:${KOREAN_PROHIBITION}|(?:줘요?|주세요|세요|[해써둬봐]라?|하자|쓰자|하도록|[할쓸둘] ?것|[해써]야 ?(?:해|돼|한다|함)|한다|남겨|지켜|붙여|돌려|넣어|만들어|물어|받아)(?:[.!~ ]*$|[,.] ))`;
const RULES = [
  String.raw`${ORDER_START}(?:never|always) (?:ever )?${NOT_A_VERB}[a-z]+ \S`,
  String.raw`\b(?:you|we) (?:should|must|need to|have to) (?:never|always)\b`,
  String.raw`\b(?:don['’]?t|do not) (?:you )?ever\b|${ORDER_START}(?:don['’]?t|do not) .*\b(?:again|any ?more)\b`,
  String.raw`\b(?:from now on|going forward|henceforth|as a rule|make (?:it|this|that) a rule)\b|^(?:in (?:the )?future|next time)\b`,
  String.raw`(?:^|[,;] |please |and )remember(?:[:,]|[.!]*$| (?:this|that|to (?:always|never))\b)|^(?:new )?rule:`,
  `(?:다시는|절대로?) .*${KOREAN_PROHIBITION}`,
  '(?:앞으로는|이제부터는?|다음부터는?) .*[어아여워려겨쳐꿔][.!~ ]*$',
  String.raw`(?:앞으로[는도]?(?! ?(?:\d|[한두세네몇일이삼] ?(?:시간|주|달|년|일)|며칠|[가와오]))|(?:이제|지금|다음|오늘)부터는?|항상|언제나|매번|무조건) .*${KOREAN_ORDER}`,
  '(?:기억|명심) ?(?:해|하세요|하도록|할 ?것)(?: ?(?:둬|줘|라|놔|두세요|주세요))?(?:[.!~ ]*$|[,:.] )',
  '(?:今後|これからは|二度と|常に|絶対に?).*(?:ないで|ください|こと|して|禁止|するな)[。!！]*$|覚えて(?:おいて|ください)',
];

let pattern: RegExp | undefined;

/** The person's own words for the rule, on one line. */
export function findLastingRule(prompt: string): string | undefined {
  const isLong = prompt.length > 2 * END_CHARACTERS;
  const ends = isLong ? `${prompt.slice(0, END_CHARACTERS)}\n${prompt.slice(-END_CHARACTERS)}` : prompt;
  if (!CUE.test(ends)) return undefined;
  pattern ??= new RegExp(RULES.join('|'), 'i');
  const sentences = ends
    .normalize('NFC')
    .replace(/```[\s\S]*?(?:```|$)|(?<![^\n])[ \t]*>.*/g, '')
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)
    .map((sentence) => sentence.replace(/^[\s*-]+/, '').trim())
    .filter(Boolean);
  const isRule = (sentence = ''): boolean => !/[?？]$/.test(sentence) && pattern?.test(sentence) === true;
  const chosen = new Set<string>();
  for (const [at, sentence] of sentences.entries()) {
    if (!isRule(sentence)) continue;
    const isShort = sentence.length < MIN_RULE_CHARACTERS;
    const before = isShort ? sentences[at - 1] : undefined;
    const after = isShort && before === undefined ? sentences[at + 1] : undefined;
    for (const each of [before, sentence, after]) if (each) chosen.add(each);
  }
  return [...[...chosen].join(' ').replace(/\s+/g, ' ')].slice(0, MAX_RULE_CHARACTERS).join('').trim() || undefined;
}
