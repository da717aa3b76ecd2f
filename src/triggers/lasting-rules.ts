// Finds the sentence in which a prompt lays down a rule for later work. "Always" and "never" also describe faults
// ("it always crashes"), so they count only in an order.

/** The middle of a long prompt is pasted material. */
const END_CHARACTERS = 1000;
const MAX_RULE_CHARACTERS = 300;
/** A shorter sentence, such as "Remember that", is about the one before it. */
const MIN_RULE_CHARACTERS = 18;

/** The words that make a sentence a rule. They say nothing of its subject. */
const CUE =
  /\b(?:never|always|ever|again|any ?more|from now on|going forward|future|henceforth|next time|remember|in mind|rule)\b|(?:다시는|다신|두 ?번 다시|앞으로|앞으론|부터|기억|명심|잊지|항상|언제나|매번|절대|무조건)[가-힣]*|今後|これから|二度と|覚えて|常に|絶対/gi;
const ORDER_START = String.raw`(?:^|[,:;—] ?|\b(?:please|and|but|so|also|just|(?:you|forget|sure|remember) to|sure (?:that )?you) )`;
/** After "always" or "never", a word that is no verb in an order. */
const NOT_A_VERB = String.raw`(?!(?:mind|the|an?|and|or|on|in|at|been|seen|saw|had|got|get|see|was|is|did|done|heard|knew|thought|true|false|null|empty|\w+(?<!e)ed|\w{3,}ing|\w+[^su]s)\b)`;
const KOREAN_PROHIBITION = '(?:지 ?(?:마|말아|말 ?것|말고|말자|않도록)|금지|안 ?(?:돼|된다|됩니다))';
const KOREAN_ORDER = `(?:${KOREAN_PROHIBITION}|(?:줘요?|주세요|세요|[해써둬봐]라?|하자|쓰자|하도록|[할쓸둘] ?것|[가-힣]야 ?(?:해|돼|한다|함|지)|한다|쓴다|남겨|지켜|붙여|돌려|넣어|만들어|물어|받아)(?:[.!~ ]*$|[,.] ))`;
/** "From now on", but not "for three days from now" or "go forward". */
const KOREAN_FROM_NOW = String.raw`(?:앞으(?:로[는도]?|론)(?! ?(?:\d|[한두세네몇일이삼] ?(?:시간|주|달|년|일)|며칠|[가와오]))|(?:이제|다음|담)부터는?|(?:지금|오늘)부터는)`;
/** A fault that "always" happens, and the request to mend it. */
const KOREAN_COMPLAINT = '(?:[는은인던]데|고쳐|해결|원인| 봐 ?[줘주])';
const RULES = [
  String.raw`${ORDER_START}(?:never|always),? (?:ever,? )?${NOT_A_VERB}[a-z][a-z-]+(?: \S|[.!]*$)`,
  String.raw`\b(?:you|we) (?:should|must|need to|have to) (?:never|always|not ever)\b|\bwe (?:never|always) ${NOT_A_VERB}[a-z]+ \S`,
  String.raw`\b(?:don['’]?t|do not) (?:you )?ever\b|${ORDER_START}(?:don['’]?t|do not) .*\b(?:again|any ?more)\b(?! (?:yet|now|until|today))|, (?:always|ever)[.!]*$`,
  String.raw`\b(?:from now on|going forward|henceforth|as a rule|make (?:it|this|that) a rule)\b|^(?:in (?:the )?future|next time(?! (?:it|this|that) ))\b`,
  String.raw`(?:^|[,;] |please |and )remember(?:[:,]|[.!]*$| (?:this|that|we|to (?:always|never))\b)|^(?:new )?rule:|\bin mind for (?:later|next time|the future)\b`,
  `(?:다시는|다신|두 ?번 다시는?|절대로?(?! ?(?:경로|주소|좌표|위치|값))) .*${KOREAN_PROHIBITION}`,
  '(?:앞으로는|앞으론|이제부터는?|(?:다음|담)부터는?) .*[어아여워려겨쳐꿔][.!~ ]*$',
  `${KOREAN_FROM_NOW} .*(?:${KOREAN_ORDER}|(?:않는다|[가-힣]로만?)[.!~ ]*$)`,
  `(?:지금|오늘)부터 (?!.*시작).*(?:${KOREAN_PROHIBITION}|[은는만] .*${KOREAN_ORDER})`,
  `(?:항상|언제나|매번|무조건) (?!.*${KOREAN_COMPLAINT}).*${KOREAN_ORDER}|, (?:항상|매번)[.!~ ]*$`,
  '(?:기억|명심) ?(?:해|하세요|하도록|할 ?것)(?: ?(?:둬|줘|라|놔|두세요|주세요))?(?:[.!~ ]*$|[,:.] )|^잊지 ?마',
  '(?:今後|これからは|二度と|常に|絶対に?).*(?:ないで|ください|こと|して|禁止|するな)[。!！]*$|覚えて(?:おいて|ください)',
];
/** A question is a rule only as a polite order for all later work. */
const POLITE_RULE =
  /^(?=.*\b(?:from now on|going forward)\b).*\b(?:can|could|would) you\b|(?:앞으로는|앞으론|다음부터는?) .*(?:줄래요?|주실래요|주시겠어요)/i;

let pattern: RegExp | undefined;

/** The person's own words for the rule, on one line. */
export function findLastingRule(prompt: string): string | undefined {
  const isLong = prompt.length > 2 * END_CHARACTERS;
  const ends = isLong ? `${prompt.slice(0, END_CHARACTERS)}\n${prompt.slice(-END_CHARACTERS)}` : prompt;
  if (ends.normalize('NFC').search(CUE) < 0) return undefined;
  pattern ??= new RegExp(RULES.join('|'), 'i');
  const sentences = ends
    .normalize('NFC')
    .replace(/```[\s\S]*?(?:```|$)|(?<![^\n])[ \t]*>.*/g, '')
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)
    .map((sentence) => sentence.replace(/^[\s*-]+/, '').trim())
    .filter(Boolean);
  const isRule = (sentence: string): boolean =>
    (/[?？]$/.test(sentence) ? POLITE_RULE : pattern)?.test(sentence) === true;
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

/** What a rule is about: its text without the words that make it a rule. */
export function subjectOfRule(rule: string): string {
  return rule.replace(CUE, ' ').replace(/(?:하)?지 ?(?:마|말)[가-힣]*|\b(?:like|do)\b/gi, ' ');
}
