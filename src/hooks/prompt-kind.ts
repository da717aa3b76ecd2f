/** What a prompt does: it asks for something, accepts what the agent proposed, or only closes a matter. */
export type PromptKind = 'request' | 'follow-up' | 'remark';

const MAX_FOLLOW_UP_WORDS = 8;
const MAX_FOLLOW_UP_CHARACTERS = 60;

/** Whole words in English. Korean and Japanese words take endings, so their starts are enough. */
const ACCEPTS =
  /\b(?:ok(?:ay)?|k|y|yes|yeah|yep|yup|sure|alright|agreed|lgtm|sounds good|go (?:ahead|on|for it|with)|proceed|continue|carry on|(?:do|try|run|apply|fix|ship|use) (?:it|that|this|so|them|those|both)|please do|(?:option|plan) \w|the (?:first|second|third|last|former|latter))\b|^(?:go|\d)$|(?:^|\s)(?:(?:응+|어|네+|넵|예|그래|오케이|ㅇㅇ+|ㅇㅋ|ㄱㄱ+|고고|좋아요?)(?=\s|$)|그거|그걸|그것|그렇게|그대로|이대로|그럼|진행|계속|\d ?번|첫 ?번째|두 ?번째)|^(?:해 ?줘|해 ?봐|해 ?주세요|하자|부탁)|はい|うん|それ|そうして|お願い|進めて|続けて|^やって/;
const DECLINES = /^(?:no|nope|stop|wait|cancel|don t|do not)\b|^(?:아니|아냐|하지 ?마|잠깐|취소|いいえ|やめて)/;
const CLOSES =
  /\b(?:thanks?|thx|ty|great|nice|perfect|awesome|cool|well done|good (?:job|work|morning|night)|got it|i see|never ?mind|fyi|hi|hello|hey|bye|(?:works|worked|working|went|looks|is|was) (?:now|fine|well|good)|it work(?:s|ed))\b|고마|고맙|감사|땡큐|ㄳ|ㄱㅅ|수고|안녕|잘 ?(?:됐|된다|되네|돼|했)|좋네|알겠|그렇구나|ㅋㅋ|ㅎㅎ|ありがと|お疲れ|こんにちは|了解|なるほど/;
const ASKS =
  /\b(?:please|can|could|would you|let s|need|want|should|how|why|what|but|still|also|next|then|now \w+|not|doesn t|isn t)\b|줘|주세요|줄래|하자|해 ?봐|근데|그런데|아직|이제|왜|어떻게|안 ?(?:돼|되|떠)|ください|して|でも/;

export function kindOfPrompt(prompt: string): PromptKind {
  const words =
    prompt
      .toLowerCase()
      .normalize('NFC')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const text = words.join(' ');
  const isShort = words.length <= MAX_FOLLOW_UP_WORDS && text.length <= MAX_FOLLOW_UP_CHARACTERS;
  const asks = (): boolean => /[?？]/.test(prompt) || ASKS.test(text);
  if (words.length === 0 || (words.length <= 2 && DECLINES.test(text))) return 'remark';
  // "ok thanks" closes, and "great, go ahead" accepts.
  const closesOnly =
    CLOSES.test(text) && !asks() && !ACCEPTS.test(text.replace(/^(?:ok(?:ay)?|yes|yeah|응|네|はい) ?/, ''));
  if (closesOnly) return 'remark';
  return isShort && ACCEPTS.test(text) && !DECLINES.test(text) ? 'follow-up' : 'request';
}
