const SHAPES: readonly (readonly [description: string, shape: RegExp])[] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----\s+[A-Za-z0-9+/:-]{8}/g],
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40})/g],
  ['a GitLab token', /\bglpat-[\w-]{20}/g],
  ['an npm token', /\bnpm_[A-Za-z0-9]{36}/g],
  ['a Slack token', /\bxox[abeprs]-\d[\w-]{16}|hooks\.slack\.com\/services\/T\w{6,12}\/B\w{6,12}\/\w{20}/g],
  ['a Google API key', /\bAIza[\w-]{35}/g],
  ['a Tailscale key', /\btskey-[a-z]{3,10}-\w{6,20}-\w{16}/g],
  ['a Telegram bot token', /(?<!\d)\d{8,10}:AA[\w-]{33}/g],
  ['an API key', /\b(?:sk-(?=[\w-]{0,40}[A-Z])(?=[\w-]{0,40}\d)[\w-]{32}|[sr]k_live_\w{20})/g],
  ['a signed token (JWT)', /(?<![\w-])eyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.[\w-]{16}/g],
  ['an authorization header', /\b(?:Bearer|Authorization: Basic) (?=[\w.+/=-]{0,60}\d)([\w.+/=-]{20,200})/g],
  [
    'a password in a command',
    /\b(?:mysql\w{0,5}|mariadb[\w-]{0,7})\b[^\n|;&]{0,200} -p(?![\d.]+:\d)['"]?([^\s'"]{4,128})/g,
  ],
  ['a password in a command', /\b(?:sshpass -p ?|redis-cli\b[^\n|;&]{0,200} -a )['"]?([^\s'"]{4,128})/g],
  ['a password in a command', /\bcurl\b[^\n|;&]{0,200} (?:-u|--user) ['"]?[^\s:]{1,64}:([^\s'"]{4,128})/g],
  ['a password in a URL', /:\/\/[^\s:@/]{0,64}:([^\s@/]{4,128})@/g],
];
const ASSIGNMENT =
  /(?:passw(?:or)?d|passphrase|[_-]pass|secret|token|(?:api|access|secret|private|auth)[_ -]?key|비밀번호|비번|암호|パスワード)["'`]?[ \t]{0,8}(?:=>|[:=：]|(?<=['"]),|(?<=비밀번호|비번)[는은])[ \t]{0,8}["'`]?([!#-&(-+\--_a-~]{8,200})/gi;
const PLACEHOLDER =
  /^[$<{[%(/~.]|example|changeme|^1password|your|dummy|redacted|placeholder|xxx|\*\*\*|\.\.\.|^pass(?:word)?$|^secret$/i;
/** A name, a call, a path, a date or a version: something that points at a secret instead of being one. */
const REFERENCE =
  /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[\w.]+[([]|^\w+(?:\.[A-Za-z_]\w*)+$|:\/\/|^[\w.-]+\/[\w./-]+\.\w+$|^\d{4}-\d\d-/;

/** What in the text looks like a credential, such as "a private key". It never gives the value. */
export function findCredential(text: string): string | undefined {
  for (const [description, shape] of SHAPES) {
    for (const match of text.matchAll(shape)) if (!PLACEHOLDER.test(match[1] ?? match[0])) return description;
  }
  for (const [, value = ''] of text.matchAll(ASSIGNMENT)) if (looksSecret(value)) return 'a password or token';
  return undefined;
}

function looksSecret(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value) && !PLACEHOLDER.test(value) && !REFERENCE.test(value);
}
