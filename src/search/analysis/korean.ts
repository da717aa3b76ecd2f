import { memoize } from './memoize.ts';

const FIRST_SYLLABLE = 0xac00;
const INITIALS = 'ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ';
const VOWELS = 'ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ';
const FINALS = ' ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ';
/** Vowels that have swallowed the ending 어 or 아, as in 바꿔 and 올려. */
const UNCONTRACTED: Record<string, string> = { ㅝ: 'ㅜ', ㅕ: 'ㅣ', ㅘ: 'ㅗ', ㅙ: 'ㅚ' };

const MORE_ENDINGS =
  '[어아었았겠으고지게기는은을다면며서도야요죠줘줬주줄래세자까나니냐네데려러라봐봤보볼싶습시던든거건걸것때있없않놔놓둬두가만에를로음해하할돼되될록오]*';
const VERB_ENDING = `(?:[어아었았겠으고지게기는은을음다면며서도야요죠줘주줄봐보볼자니나냐습네까래라던세거놔둬]|려[고면는다]|버[려렸리린]|도록|십시오)${MORE_ENDINGS}`;
const PARTICLE =
  '(?:에서|에게|에겐|한테|한텐|말고|으?로[서써]?|부터|까지|처럼|보다|마다|밖에|대로|조차|마저|이?든지?|이?랑|이?라[는고도서면]|이나|이란|[에엔와과])?(?:[은는도만의이가을를]|만[을이은])?(?:요|좀)?';
const COPULA = `(?:인[데지가]|이[야다고면며지]|이에요|예요|입니[다까]|이었|였)${MORE_ENDINGS}`;
/** 하다, 되다 and 시키다, which make a verb of a noun. */
const LIGHT_VERB = `(?:안|못)?(?:[하해했할한함합되돼됐될된됨됩]|시[키켜켰킨킬])${MORE_ENDINGS}`;
/** Suffixes, and the bound nouns that people write without their space: 서버쪽, 배포중, 캐시때문에. */
const SUFFIX = '(?:[들용쪽중]|때문|관련)';

const MAX_ENDING_SYLLABLES = 12;
const NOUN_ENDING = new RegExp(`^${SUFFIX}?(?:${PARTICLE}|${COPULA}|${LIGHT_VERB})$`);
const VERB = new RegExp(`^(.+?)(?:${VERB_ENDING})?$`);

const STOP_WORDS = new Set(
  `이 그 저 것 거 게 걸 건 수 때 등 좀 더 다 또 안 못 잘 왜 뭐 뭘 몇 꼭 곧 및 제 내 나 너 난 날 네 중 후 전 뒤 데 줄 번 개 한 두 세 여러 명
  이거 그거 저거 이것 그것
  이게 그게 이건 그건 이걸 그걸 이런 그런 저런 여기 거기 저기 우리 저희 어디 언제 누가 누구 무슨 무엇 어떤 어느 얼마 얼마나 어떻게 이렇게 그렇게 뭐야 뭐지
  뭔가 뭔지 그리고 그런데 근데 그래서 그러면 그럼 하지만 또는 혹시 그냥 일단 먼저 다시 계속 자꾸 너무 아주 정말 진짜 많이 조금 제발 지금 이제 아직 이미 방금
  아까 오늘 내일 어제 요즘 하나 한번 모두 모든 전부 같이 대신 위해 위한 대해 대한 관련 경우 때문 정도 부탁 반드시 항상 절대 갑자기 말고 바로`.split(
    /\s+/,
  ),
);
/** Nouns that are only grammar, with any particle: 때는, 것은, 중에. */
const BOUND_NOUNS = new Set('것 때 곳 중 둘 뭐 뭘'.split(' '));
/** Stems, as `verbStemOf` spells them, of verbs that say nothing by themselves: 있다, 하다, 주다, 알려주다. */
const STOP_VERBS = new Set(
  '이 있 없 않 하 해 되 주 보 싶 같 아 아니 알리 그러 그래 어때 어떡 안되 안하 못하 마'.split(' '),
);

/** Nouns and adverbs that turn up in talk about anything. */
const COMMON_WORDS = new Set(
  `사람 문제 방법 방식 내용 부분 전체 이유 차이 의미 생각 느낌 얘기 이야기 질문 설명 정보 사실 결과 과정 상황 상태 경험 기억 기준 조건 목적 종류 형태
  사용 이용 필요 가능 확인 진행 시작 처음 마지막 다음 이번 지난 이전 이후 나중 최근 현재 당장 동안 시간 아침 저녁 하루 순서 준비 정리 작업 처리 작성 추천
  도움 중요 기본 일반 보통 실제 직접 따로 새로 미리 거의 가장 제일 특히 그대로 제대로 각각 서로 다른 같은 이상 이하 아래 위치 가지 자기 자신 자체
  친구 회사 이름 선택 비교 결정 해결 추가 변경 수정 적용 유지 관리 기능 영향 예정 계획 참고 예시`.split(/\s+/),
);

export function isCommonKoreanWord(noun: string): boolean {
  return COMMON_WORDS.has(noun);
}

/** The syllables that Chinese characters are read as, and a few native suffixes. Most loanwords have some other. */
const SINO_KOREAN = new RegExp(
  `^[${`가각간갈감갑값강개객갱거건걸검겁게격견결겸경계고곡곤골공과곽관괄광괴교구국군굴궁권궐궤귀규균극근글금급긍기긴길나낙난날남납낭내냉녀년념녕노녹논농뇌누능
  다단달담답당대덕도독돈돌동두둔득등라락란람랑래랭략량려력련렬렴렵령례로록론롱뢰료룡루류륙륜률륭릉리린림립마막만말망매맥맹면멸명모목몰몽묘무묵문물미민밀박반발방
  배백번벌범법벽변별병보복본봉부북분불붕비빈빙사삭산살삼삽상새색생서석선설섬섭성세소속손솔송쇄쇠수숙순술숭습승시식신실심십쌍씨아악안알암압앙애액야약양어억언엄업여
  역연열염엽영예오옥온옹와완왕왜외요욕용우욱운울웅원월위유육윤율융은음읍응의이익인일임입잉자작잔잠잡장재쟁저적전절점접정제조족존졸종좌죄주죽준중즉즐증지직진질집징
  차착찬찰참창채책처척천철첨첩청체초촉촌총최추축춘출충취측층치칙친칠침칭쾌타탁탄탈탐탑탕태택토통퇴투특파판팔패편평폐포폭표품풍피필하학한할함합항해핵행향허헌험혁현혈
  혐협형혜호혹혼홀홍화확환활황회획횟횡효후훈훼휘휴흉흑흔흡흥희`.replace(/\s/g, '')}]*$`,
);

/** Whether this looks like part of a loanword, such as 프로 or 폴리오, and not like a Sino-Korean noun such as 원본. */
export function looksForeign(syllables: string): boolean {
  return !SINO_KOREAN.test(syllables);
}

function jamoOf(syllable: string): [initial: string, vowel: string, final: string] {
  const code = syllable.charCodeAt(0) - FIRST_SYLLABLE;
  return [INITIALS.charAt(code / 588), VOWELS.charAt((code % 588) / 28), FINALS.charAt(code % 28)];
}

function openSyllable(initial: string, vowel: string): string {
  return String.fromCharCode(FIRST_SYLLABLE + INITIALS.indexOf(initial) * 588 + VOWELS.indexOf(vowel) * 28);
}

/** Whether this is nothing but particles, the copula or a light verb: what may follow a noun. */
export function isNounEnding(text: string): boolean {
  return text.length <= MAX_ENDING_SYLLABLES && NOUN_ENDING.test(text);
}

/** Particles come in pairs, chosen by the sound before them. So the 가 of 국가 and the 로 of 경로 are none. */
function agrees(noun: string, ending: string): boolean {
  const [, , final] = jamoOf(noun.slice(-1));
  if (/^[가를는와랑라든]/.test(ending)) return final === ' ';
  if (/^[이을은과으]/.test(ending)) return final !== ' ';
  return !ending.startsWith('로') || final === ' ' || final === 'ㄹ';
}

/** The word without what may be a noun's ending. It is a guess: 결과 gives 결, so keep the word as well. */
export const nounOf: (word: string) => string = memoize((word) => {
  for (let length = 1; length < word.length; length++) {
    const [noun, ending] = [word.slice(0, length), word.slice(length)];
    // One syllable before 하다 is seldom a noun: 권한, 제한, 포함.
    if (length === 1 && /^[하해했할한함합되돼됐될된됨됩중안못]/.test(ending)) continue;
    if (isNounEnding(ending) && agrees(noun, ending)) return noun;
  }
  return word;
});

/** One spelling for every form of a verb: 바꿔줘, 바꾸면, 바꿀 and 바꾼다 give 바꾸. Nothing if no ending shows. */
export const verbStemOf: (word: string) => string | undefined = memoize((word) => {
  const written = VERB.exec(word)?.[1] ?? word;
  const [initial, vowel, final] = jamoOf(written.slice(-1));
  const isEnding = ' ㄴㄹㅆ'.includes(final) || (final === 'ㅂ' && word.startsWith('니', written.length));
  const base = vowel === 'ㅓ' && 'ㄲㄸㅆㅋㅍ'.includes(initial) ? 'ㅡ' : (UNCONTRACTED[vowel] ?? vowel);
  // The ㅕ of 열다 and 켜다 belongs to the stem.
  const stemVowel = written.length === 1 && vowel === 'ㅕ' ? vowel : base;
  const stem = isEnding ? written.slice(0, -1) + openSyllable(initial, stemVowel) : written;
  return stem === word ? undefined : stem;
});

export function isKoreanStopWord(word: string): boolean {
  if (STOP_WORDS.has(word)) return true;
  const noun = nounOf(word);
  // One syllable and a particle may be a word of its own: 제도, 등가.
  return (noun.length > 1 ? STOP_WORDS : BOUND_NOUNS).has(noun) || STOP_VERBS.has(verbStemOf(word) ?? word);
}
