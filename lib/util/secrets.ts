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

// In each pattern from here on, the first group is kept and the rest is the secret.
const TOKEN = new RegExp(`()(?<![A-Za-z0-9-])(?:${TOKEN_SHAPES.map(({ source }) => source).join('|')})`, 'g');

/** Each of SHAPES needs one of these. Most texts have none, and one search then takes the place of many. */
const SHAPE_HINT = /@|key|slack|authorization|bearer|token|secret|password|sig(?:nature)?=|pwd=/i;
const SHAPES = [
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)[\s\S]*?(?=-----END|$)/g,
  // A password may hold a slash, but digits up to one are a port.
  /(:\/\/[^\s/:@[]{0,200}:)(?:[^\s/]{1,500}|(?!\d*\/)[^\s@"']{1,500})(?=@)/g,
  /(:\/\/)[\w-]{20,500}(?=[:@])(?=[^\s/]{0,500}@)/g,
  // The connection strings of Go's MySQL driver and of Oracle
  /(\w:)[^\s:]{1,200}(?=@(?:tcp|unix)\()/g,
  /(\bjdbc:oracle:\w{1,10}:\w{1,100}\/)[^\s@]{1,200}(?=@)/g,
  /(hooks\.slack\.com\/services\/)[\w/]+/g,
  /(\bauthorization["']?\s{0,3}(?:[:=]|=>)\s{0,3}["']?(?:bearer|basic|token) )[^\s"',]+/gi,
  // "Bearer authentication" is prose, so a token needs a digit, a sign, or more letters than a word has.
  /(\bbearer )(?=[\w.~+/-]{0,40}[\d_+/-]|\w{15})[\w.~+/-]{6,}=*/gi,
  /([?&][\w-]{0,30}(?:token|secret|password|signature|sig|api[_-]?key)=)[^\s&"']+/gi,
  /((?:\bpassword|\bpwd|secret_access_key|client_secret|AccountKey)=)(?!>|b["'])[^\s;&"',)]+/gi,
];

/** "token" alone is also a parser's word, so it counts only as a key or before an equals sign. */
const LABEL = `(?:passw(?:or)?d|passphrase|secret|(?:api|access|secret|private)[_-]?key|(?:[_"'-]|access|auth|refresh)token)`;

const SECRET_FLAG = `--?(?:[a-z]{1,20}-){0,3}(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|token|auth|(?:api|access|secret|private|license)-?key|storepass|keypass)`;
/** A variable's name, such as DB_PASS or SIGNING_KEY. */
const SECRET_VARIABLE = String.raw`\b(?:[A-Z][A-Z\d_]{0,60})?(?:_(?:PASS|PWD?|PAT|AUTH|KEY|KEY_BASE|SALT|DSN)|TOKEN|SECRET|PASSW(?:OR)?D|CREDENTIALS?)(?<!(?:STEP|GROUP|CACHE|PUBLIC|PROJECT|PRIMARY|FOREIGN|SORT)_KEY)`;
/** What parts two words of a command: a space, or the quotes and comma of a list. */
const NEXT_WORD = String.raw`(?: {1,3}|\\?["'], ?\\?["'])`;
/** In quotes, or up to a space. An option, a placeholder or a variable is no value. */
const VALUE = String.raw`(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|(?![-<$])[^\s"'\\]{1,500})`;
const PROSE = '(?:is|was|and|or|to|must|option|flag|argument|requires?|required|needs|cannot|not|with(?:out)?)\\b';

/** Secrets on a command line. */
const ARGUMENTS = [
  String.raw`((?<![\w-])${SECRET_FLAG}(?:=|${NEXT_WORD}(?!${PROSE})))${VALUE}`,
  // curl -u user:secret
  String.raw`((?<![\w-])(?:-[uUa]|--(?:proxy-)?user)(?:=|${NEXT_WORD})?["']?[\w.@+-]{0,100}:)(?!\d+\b|//)[^\s"'\\]{1,500}`,
  // Programs whose -p or -a is a password, and not a port
  String.raw`(\b(?:mysql\w*|mariadb)\b[^\n]{0,300}?[ "']-p)${VALUE}`,
  String.raw`(\b(?:(?:sshpass|login|mongo\w*)\b[^\n]{0,300}?[ "']-p|redis-cli\b[^\n]{0,300}?[ "']-a|sqlcmd\b[^\n]{0,300}?[ "']-P)${NEXT_WORD})${VALUE}`,
];
/** Each of LABELLED needs one of these. */
const LABEL_HINT = /pass|pwd|_pw|_pat|_salt|_dsn|auth|key|token|secret|credential|identified|cookie|-user|\B-[uap]/i;
/** Known only by what stands before them. */
const LABELLED = [
  new RegExp(
    String.raw`(${SECRET_VARIABLE}(?:=(?![=>])|\\?["']?: (?=\\?["']|\S{0,40}\d)|\\?["']: ))(?:\\"[^"\\\n]{1,500}\\"|${VALUE})`,
    'g',
  ),
  /((?:[_.]pass|_pwd|[^\s&?]_auth)=|-pass(?:in|out)? pass:|(?:_authToken|secret_access_key) )(?![=>])[^\s;&"',)\\]+/gi,
  /((?:\bPASS|[a-z]Pass)=)(?![=>])[^\s;&"',)\\]+/g,
  /(\b(?:\w{1,30}_)?(?:pass|pwd)\\?["']?: \\?["'])[^"'\\\n]+/gi,
  /(<(?:\w{0,30}(?:password|secret|token|apikey))>)[^<\n]+(?=<\/)/gi,
  ...ARGUMENTS.map((source) => new RegExp(source, 'g')),
  new RegExp(String.raw`(${LABEL}\\?["']? {0,3}(?:[:=]|=>) {0,3}b?\\?["'])[^"'\\\n]+`, 'gi'),
  // A label and its value as a pair: ('x-api-key', 'value'), {"name": "DB_PASSWORD", "value": "value"}
  new RegExp(String.raw`(\(b?["'][\w-]{0,40}${LABEL}["'], b?["'])[^"'\n]+(?=["']\))`, 'gi'),
  new RegExp(String.raw`(${LABEL}\\?["'],\s{0,40}\\?["']?value\\?["']?: ?\\?["'])[^"'\\\n]+`, 'gi'),
  // PHP's print_r, Python's requests, and SQL
  new RegExp(String.raw`(\[\w{0,40}(?:${LABEL}|token)\] => )\S+`, 'gi'),
  /((?:\bauth=|Auth)\(["'][^"'\n]{0,100}["'], ?["'])[^"'\n]+/g,
  /(\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|PASSWORD) ')[^'\n]+/g,
  new RegExp(
    String.raw`((?:${LABEL}|token)=(?![=>]|b["'])|${LABEL}: (?=[\w+/-]{0,40}\d)(?=\S{6}))[^\s;&"',)\\]+`,
    'gi',
  ),
  /(\bcookie["']?: ["']?[\w.-]{1,100}=)[^\n"']+/gi,
];

/** A test may well be called "accepts --token value", so in a name the value must look made up. */
const LABELLED_IN_NAMES = LABELLED.map(
  ({ source, flags }) => new RegExp(String.raw`${source}(?<=(?=[^\s=]{0,200}\d)[^\s=]{10,200})(?![^\s"';&,)])`, flags),
);

export const SECRET_NAME =
  /TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|WEBHOOK|(?:^|_)(?:KEY|PASS|PAT|AUTH|DSN|JWT)$|_PWD$|(?:API|PRIVATE|ACCESS)_KEY/i;
const HARMLESS_NAME = /_(?:FILE|PATH|DIR)$|(?:STEP|GROUP|CACHE|PUBLIC|PROJECT)_KEY$/i;
const URL_PASSWORD = /^[\w+:]{1,40}:\/\/[^\s/:@]*:([^\s/]+)@/;
const SHORTEST_SECRET = 6;

export function secretsIn(env: NodeJS.ProcessEnv): string[] {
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

/** Keeps the quotes around a value. Text that was redacted by the client stays as it is when the service does it again. */
function hide(found: string, kept: string): string {
  const secret = found.slice(kept.length);
  const quote = /^\\?["']/.exec(secret)?.[0] ?? '';
  return secret.startsWith(MARK, quote.length) ? found : kept + quote + MARK + quote;
}

const hiding = (secrets: string[], labelled: RegExp[]) => (text: string) => {
  let safe = text;
  for (const secret of secrets) safe = safe.replaceAll(secret, MARK);
  safe = safe.replace(TOKEN, hide);
  for (const shape of SHAPE_HINT.test(safe) ? SHAPES : []) safe = safe.replace(shape, hide);
  for (const shape of LABEL_HINT.test(safe) ? labelled : []) safe = safe.replace(shape, hide);
  return safe;
};

/** Hides well-known shapes of secret, and the values of secret-looking variables in `env`. */
export function redactor(env: NodeJS.ProcessEnv): Record<'name' | 'message', (text: string) => string> {
  const secrets = secretsIn(env);
  // With POSTGRES_PASSWORD=postgres, "connects to postgres" must stay the name that the fixer looks for.
  const notWords = secrets.filter((secret) => !/^[a-z]{1,10}$/.test(secret));
  return {
    name: hiding(notWords, LABELLED_IN_NAMES),
    message: hiding(secrets, LABELLED),
  };
}

const byShape = redactor({});

/** For a failure from elsewhere, whose environment is not known. */
export function redactFailure<F extends { name?: string; message?: string }>(failure: F): F {
  const { name, message } = failure;
  return {
    ...failure,
    ...(name && { name: byShape.name(name) }),
    ...(message && { message: byShape.message(message) }),
  };
}
