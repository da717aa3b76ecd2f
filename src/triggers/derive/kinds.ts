// The kinds of rule that instruction files hold, in English, Korean and Japanese, and the action that each kind is for.

export interface RuleKind {
  /** A heading that says that its whole section is of this kind. */
  readonly heading?: RegExp;
  /** Words by which one sentence is of this kind, whatever its heading. */
  readonly sentence?: RegExp;
  /** Its sections describe a rare step, and mention commits and changes only in passing. */
  readonly isRare?: true;
  readonly paths?: readonly string[];
  readonly commands?: readonly string[];
  readonly keywords?: readonly string[];
}

/** Any file but markdown. A list of extensions would lose the rule in the first language that it lacks. */
export const ANY_FILE = '**';
export const NOT_MARKDOWN = '!*.md';
export const TEST_FILES = '*{test,Test,spec}*';

const TEST_COMMANDS = [
  '* test*',
  '*pytest',
  '*jest',
  '*vitest',
  '*rspec',
  '*phpunit',
  '*unittest',
  'make check',
  'tox',
];

const CODE: RuleKind = {
  heading:
    /\b(?:cod(?:e|ing)|lint\w*|error handling|errors|logging|imports|typ(?:es|ing)|comments|refactor\w*|implementation|performance|accessibility|i18n|locali[sz]ation|apis?|components?|front-?end|back-?end|ui|styling|animations?|state management|databases?|tdd)\b|코드|코딩|네이밍|명명|에러|예외|로깅|주석|리팩[터토]링|구현|컴포넌트|프론트|백엔드|데이터베이스|상태 ?관리|コード|コーディング|命名|エラー|例外|コメント|リファクタ|実装|コンポーネント|データベース/i,
  // A duty that comes with changing code, such as "add a test for every fix", is due at the edit.
  sentence:
    /\b(?:(?:every|each|any|all|new(?= \w+ (?:must|should|need|require))|after(?: \w+)?|with(?: the| your)?) (?:code |behaviou?r )?(?:changes?|edits?|features?|functions?|fix(?:es)?|tasks?|code)|(?:before|when|whenever|after|if) (?:you(?:['’]re| are)? )?(?:start|finish|complet|done|mak|writ|add|chang|modif|edit|implement|touch|work)\w*|(?:write|add|update) (?:or \w+ )?(?:\w+ )?tests?|tests? first|tdd|docstrings?|jsdoc)\b|(?:작업|수정|변경|구현|추가|작성)(?: ?(?:시작|완료))? ?(?:[전후시]|할 때|하면|했으면)|(?:作業|修正|変更|実装|追加)(?:開始|着手|完了)?(?:[前後時]|した(?:ら|場合)|する(?:際|場合|とき))/i,
  paths: [ANY_FILE],
};

/** Needed before the agent picks a command, so the programs that it names, and their alternatives, bring it. */
export const COMMANDS: RuleKind = {
  heading:
    /\b(?:commands?|scripts?|build(?:ing)?|running|tool(?:ing|chain)|package manage\w+|environment|prerequisites|docker)\b|명령|커맨드|스크립트|빌드|실행 ?방법|개발 ?환경|コマンド|スクリプト|ビルド|起動|開発環境/i,
  commands: [...TEST_COMMANDS, '* build*', '* lint*', '* install'],
};

export const SETUP: RuleKind = {
  heading:
    /\b(?:set ?up|install(?:ation|ing)?|getting started|quick ?start)\b|설치|시작하기|セットアップ|インストール|環境構築/i,
  commands: ['* install', '* setup'],
  keywords: ['setup', 'install'],
};

/** Describes the code. It comes with the files that it names, or else with any code. */
export const ARCHITECTURE: RuleKind = {
  heading:
    /\b(?:architecture|structure|layout|organi[sz]ation|modules?|packages|director(?:y|ies)|(?:key|important) files|stack|technolog\w+|technical|dependencies|design|features?)\b|아키텍처|구조|디렉[터토]리|스택|의존성|설계|アーキテクチャ|構造|構成|スタック|依存|設計/i,
  paths: [ANY_FILE],
};

/** Words for code rules only where the heading names no other kind: "Commit style" is not about code. */
export const CONVENTIONS: RuleKind = {
  heading:
    /\b(?:styles?|conventions?|naming|format(?:ting)?|patterns?|standards|best practices)\b|스타일|컨벤션|패턴|スタイル|規約|パターン/i,
  paths: [ANY_FILE],
};

export const BROAD_KINDS: readonly RuleKind[] = [ARCHITECTURE, COMMANDS, CONVENTIONS];

export const RULE_KINDS: readonly RuleKind[] = [
  CODE,
  COMMANDS,
  SETUP,
  ARCHITECTURE,
  {
    heading: /\b(?:tests?|testing|e2e|tdd)\b|테스트|テスト/i,
    sentence: /\brun(?:ning)? (?:the |all |a single )?tests?\b|테스트(?:를|는)? ?실행|テスト[をは]?実行/i,
    paths: [TEST_FILES],
    commands: TEST_COMMANDS,
  },
  {
    heading: /\b(?:commit(?:s|ting)?|git|version control|ci)\b|커밋|버전 ?관리|コミット|バージョン管理/i,
    sentence: /\bcommit(?:s|ting)?\b|커밋|コミット/i,
    // At `git commit` the message is already written, so the steps before it bring the rule too.
    commands: ['git add', 'git commit'],
    keywords: ['commit'],
  },
  {
    heading: /\b(?:git|branch(?:es|ing)?|version control)\b|브랜치|버전 ?관리|ブランチ|バージョン管理/i,
    commands: ['git checkout', 'git switch', 'git branch', 'git merge', 'git rebase', 'git commit', 'git push'],
    keywords: ['branch'],
  },
  {
    heading: /\b(?:pull requests?|merge requests?|prs?|ci)\b|풀 ?리퀘스트|プルリク/i,
    sentence: /\b(?:pull requests?|prs?|before pushing)\b|풀 ?리퀘스트|プルリク/i,
    isRare: true,
    commands: ['git push', 'gh pr'],
    keywords: ['pull request', 'PR'],
  },
  { heading: /\bci\b|github actions/i, paths: ['.github/workflows/**', '.gitlab-ci.yml'] },
  {
    heading: /\b(?:github issues?|issue (?:conventions?|templates?))\b/i,
    isRare: true,
    commands: ['gh issue'],
    keywords: ['issue'],
  },
  {
    heading: /\b(?:releas(?:es?|ing)|publish(?:ing)?|versioning)\b|릴리[스즈]|リリース/i,
    isRare: true,
    paths: ['CHANGELOG*'],
    commands: ['* release*', '* publish*', 'git tag', 'npm version'],
    keywords: ['release', 'publish'],
  },
  { heading: /\bdeploy\w*|배포|デプロイ/i, isRare: true, commands: ['*deploy*'], keywords: ['deploy'] },
  {
    heading: /\bmigrations?\b|마이그레이션|マイグレーション/i,
    paths: ['*{migrat,Migrat,schema}*', '*.sql'],
    commands: ['*migrat*'],
    keywords: ['migration'],
  },
  { heading: /\b(?:documentation|docs|markdown|readme)\b|문서|ドキュメント/i, paths: ['*.{md,mdx,rst}', 'docs/**'] },
];

/** A heading that names a language limits its code rules to that language's files. */
export const LANGUAGES: readonly (readonly [RegExp, string])[] = [
  [/\bpython\b|파이썬/i, '*.{py,pyi,ipynb}'],
  [/\b(?:typescript|javascript|react|vue|svelte)\b/i, '*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,vue,svelte,astro}'],
  [/\b(?:css|scss|tailwind)\b/i, '*.{css,scss,sass,less,html,tsx,jsx,vue,svelte,astro}'],
  [/\bGo\b(?! [a-z])|\b[Gg]olang\b/, '*.go'],
  [/\brust\b/i, '*.rs'],
  [/\b(?:java|kotlin)\b/i, '*.{java,kt,kts}'],
  [/\bswift(?:ui)?\b/i, '*.swift'],
  [/\bruby\b/i, '*.{rb,erb,rake}'],
  [/\bphp\b/i, '*.php'],
  [/\bC\+\+/, '*.{c,cc,cpp,h,hpp}'],
  [/\bC#/, '*.cs'],
  [/\bdart\b/i, '*.dart'],
  [/\bterraform\b/i, '*.{tf,tfvars}'],
];

/** No action announces that a prohibition, or the language to answer in, is about to matter. */
export const ALWAYS_HEADING =
  /\b(?:always|general|important(?! files)|critical|golden|non-negotiable|unbreakable|must|never|forbidden|prohibited|banned|do not|don['’]?ts?|security|safety|communication|tone|(?:response|reply|output) (?:language|style|format))\b|^languages?$|^언어$|^言語$|항상|공통|필수|중요|절대|금지|보안|말투|(?:응답|답변) ?(?:언어|방식|규칙|스타일)|常に|常時|共通|必須|重要|禁止|セキュリティ|コミュニケーション/i;

/** A sentence about how to talk to the person. It must be known before any action. */
export const CONVERSATION =
  /\b(?:(?:answer|respond|reply|communicate) (?:only )?in [A-Z]\w+ese|(?:answer|respond|reply|communicate) (?:only )?in (?:korean|english|spanish|french|german)|ask (?:the user|me|first|before|for (?:permission|confirmation|approval))|without (?:asking|(?:explicit |user )*(?:permission|approval))|unless (?:explicitly )?(?:asked|requested|told))\b|[어글]로 ?(?:답|응답|대답)|(?:사용자|나)에게 ?(?:먼저 )?(?:확인|물어|질문)|(?:허락|승인) ?없이|語で(?:回答|応答|返答|答え)|ユーザーに(?:確認|質問)|(?:許可|承認)なし/i;

export const PROHIBITION =
  /\b(?:never|do not|don['’]t|must not|mustn['’]t|should not|avoid|forbidden|prohibited|not allowed)\b|금지|지 ?(?:말|마[라세]|마\b|마$|않는다)|[면선] ?안 ?[된됨돼]|禁止|(?:ては|では)(?:いけ|なら)|ない(?:こと|で)|しない|❌|🚫/i;

export const OBLIGATION =
  /\b(?:must|always|should|required?|prefer|only|instead|ensure|make sure)\b|(?:^|[.:] |[-*] )(?:use|run|keep|put|add|follow|write|update)\b|반드시|항상|해야|[할쓸] ?것|사용한다|필수|必ず|常に|すること|べき|使う|使用する/i;
