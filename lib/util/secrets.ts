const MARK = '[redacted]';

const TOKEN_SHAPES = [
  /gh[pousr]_[\w.-]{20,}/,
  /github_pat_\w{20,}/,
  /gl(?:pat|ptt|rt|dt|cbt)-[\w.-]{16,}/,
  /(?:xox[abeprs]|xapp)-[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  /sk-[\w-]{20,}/,
  /[rs]k_(?:live|test)_\w{16,}/,
  /whsec_\w{16,}/,
  /AIza[\w-]{30,}/,
  /ya29\.[\w-]{20,}/,
  /(?:npm|hf)_[A-Za-z0-9]{30,}/,
  /pypi-[\w-]{40,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/,
  /eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*/,
];

/** In each, the first group is kept and the rest is the secret. */
const SHAPES = [
  new RegExp(`()(?<![A-Za-z0-9-])(?:${TOKEN_SHAPES.map(({ source }) => source).join('|')})`, 'g'),
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)[\s\S]*?(?=-----END|$)/g,
  // A password may hold a slash, but digits up to one are a port.
  /(:\/\/[^\s/:@[]{0,200}:)(?:[^\s/]{1,500}|(?!\d*\/)[^\s@"']{1,500})(?=@)/g,
  /(:\/\/)[\w-]{20,500}(?=[:@])(?=[^\s/]{0,500}@)/g,
  /(hooks\.slack\.com\/services\/)[\w/]+/g,
  /(\bauthorization["']?\s{0,3}(?:[:=]|=>)\s{0,3}["']?(?:bearer|basic|token) )[^\s"',]+/gi,
  // "Bearer authentication" is prose, so a token needs a digit, a sign, or more letters than a word has.
  /(\bbearer )(?=[\w.~+/-]{0,40}[\d_+/-]|\w{15})[\w.~+/-]{6,}=*/gi,
  /([?&][\w-]{0,30}(?:token|secret|password|signature|sig|api[_-]?key)=)[^\s&"']+/gi,
  /((?:\bpassword|\bpwd|secret_access_key|client_secret|AccountKey)=)[^\s;&"',)]+/gi,
];

/** "token" alone is also a parser's word, so it counts only as a key or before an equals sign. */
const LABEL = `(?:passw(?:or)?d|passphrase|secret|(?:api|access|secret|private)[_-]?key|(?:[_"'-]|access|auth|refresh)token)`;

/** Known only by what stands before them. In a test's name they are parameters, which tell it from its siblings. */
const LABELLED = [
  new RegExp(String.raw`(${LABEL}\\?["']? {0,3}(?:[:=]|=>) {0,3}\\?["'])[^"'\\\n]+`, 'gi'),
  new RegExp(String.raw`((?:${LABEL}|token)=(?![=>])|${LABEL}: (?=[\w+/-]{0,40}\d)(?=\S{6}))[^\s;&"',)\\]+`, 'gi'),
  /(\bcookie["']?: ["']?[\w.-]{1,100}=)[^\n"']+/gi,
];

export const SECRET_NAME =
  /TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|WEBHOOK|(?:^|_)(?:KEY|PASS|PAT|AUTH|DSN|JWT)$|_PWD$|(?:API|PRIVATE|ACCESS)_KEY/i;
const HARMLESS_NAME = /_(?:FILE|PATH|DIR)$|(?:STEP|GROUP|CACHE|PUBLIC|PROJECT)_KEY$/i;
const URL_PASSWORD = /^[\w+:]{1,40}:\/\/[^\s/:@]*:([^\s/]+)@/;
const SHORTEST_SECRET = 6;

function secretsIn(env: NodeJS.ProcessEnv): string[] {
  const values = Object.entries(env)
    .flatMap(([name, value = '']) =>
      SECRET_NAME.test(name) && !HARMLESS_NAME.test(name) ? value.split('\n') : (URL_PASSWORD.exec(value)?.[1] ?? []),
    )
    .map((value) => value.trim())
    .filter((value) => value.length >= SHORTEST_SECRET);
  const spellings = values.flatMap((value) => [
    value,
    encodeURIComponent(value),
    JSON.stringify(value).slice(1, -1),
    Buffer.from(value).toString('base64'),
  ]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

const hiding = (secrets: string[], shapes: RegExp[]) => (text: string) => {
  let safe = text;
  for (const secret of secrets) safe = safe.replaceAll(secret, MARK);
  for (const shape of shapes) safe = safe.replace(shape, `$1${MARK}`);
  return safe;
};

/** Hides well-known shapes of secret, and the values of secret-looking variables in `env`. */
export function redactor(env: NodeJS.ProcessEnv): Record<'name' | 'message', (text: string) => string> {
  const secrets = secretsIn(env);
  // With POSTGRES_PASSWORD=postgres, "connects to postgres" must stay the name that the fixer looks for.
  const notWords = secrets.filter((secret) => !/^[a-z]{1,10}$/.test(secret));
  return { name: hiding(notWords, SHAPES), message: hiding(secrets, [...SHAPES, ...LABELLED]) };
}
