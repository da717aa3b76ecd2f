export const LIKELY_SECRET = 'likely a secret';

const SECRET_FOLDER = /(?:^|\/)\.(?:ssh|gnupg|aws|kube|oci|docker)\//i;
const SECRET_NAMES = [
  /^\.env(?:rc|[._-].*)?$|\.env$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)|^ssh_host_.*_key$/,
  /\.(?:key|p12|pfx|jks|keystore|ppk|kdbx|ovpn|tfstate|tfvars)$|key\w*\.pem$/,
  /^[._]?(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|g?shadow)$|^\.my\.cnf$|^wp-config\.php$/,
  /(?:^|[._-])(?:secrets?|credentials?|passwords?|passwd|tokens?|api[_-]?keys?)(?:\.(?:txt|json|ya?ml|toml|ini|conf|cfg|csv))?$/,
  /^(?:비밀번호|암호|パスワード)\.\w+$/,
];
/** Made to be shared. Their text is still checked for credentials. */
const PUBLIC_NAME = /\.(?:example|sample|template|dist|pub)$/;

/** Whether a file's path alone says that it should never be committed or synced. */
export function isSecretPath(path: string): boolean {
  const name = path
    .slice(path.lastIndexOf('/') + 1)
    .normalize('NFC')
    .toLowerCase();
  return SECRET_FOLDER.test(path) || (!PUBLIC_NAME.test(name) && SECRET_NAMES.some((pattern) => pattern.test(name)));
}
