// Which files hold secrets, judged by their path. Source files about secrets (`secrets.ts`) are not secrets.

const ENV_FILE = String.raw`(?:^|/)\.env(?:[.\-_~][^/]*|rc)?|[^/]\.env`;
const SSH_KEY = String.raw`(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)|ssh_host_\w+_key)(?:[_-][\w-]*)?(?:\.(?:bak|old|orig))?`;
const KEY_FILE = String.raw`\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)`;
const LOGIN_FILE = String.raw`(?:^|/)(?:_netrc|\.(?:npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|dockercfg|s3cfg|my\.cnf))`;
const TOOL_FILE = String.raw`(?:^|/)\.(?:aws/credentials|docker/config\.json|kube/config|cargo/credentials(?:\.toml)?|gem/credentials)`;
/** All that these folders hold is secret, whatever its name, save for public keys. */
const KEY_FOLDER = /(?:^|\/)\.(?:ssh|gnupg)\//i;

const SUSPECT = new RegExp(`(?:${[ENV_FILE, SSH_KEY, KEY_FILE, LOGIN_FILE, TOOL_FILE].join('|')})$`, 'i');

/** `.env.example`, `sample.env`, `.env.d.ts`, `id_rsa.pub`: made to be shared. */
const TEMPLATE =
  /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults|schema)(?:\.env)?$|\.(?:pub|d\.ts)$/i;
const CERTIFICATE =
  /(?:^|[._-])(?:ca|cacerts?|certs?|certificates?|crt|crl|csr|(?:full)?chain)(?:[._-].*)?\.pem$/i;
const PUBLIC_KEY = /(?:^|[._-])pub(?:lic)?(?:[._-]?key)?\.(?:pem|key)$/i;

/** `path` is relative to the root, with `/`. */
export function isSecret(path: string): boolean {
  if (KEY_FOLDER.test(path)) return !/\.pub$/i.test(path);
  if (!SUSPECT.test(path)) return false;
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (TEMPLATE.test(name) || PUBLIC_KEY.test(name)) return false;
  return !CERTIFICATE.test(name) || /key|priv/i.test(name);
}

/** `isSecret` for the names in one folder. A walk asks about every file, so the folder is judged only once. */
export function secretTest(folder: string): (name: string) => boolean {
  const matters = /(?:^|\/)\./.test(folder);
  return (name) => isSecret(matters ? `${folder}/${name}` : name);
}
