import { expect, test } from 'vitest';
import { redactor } from '../../lib/util/secrets.ts';
import { failing, read, suite } from './read.ts';

const failureOf = async (text, env = {}, name = 't') =>
  (await read(suite(failing(`name="${name}"`, `<![CDATA[${text}]]>`), ''), [], { env })).failures[0];

// Put together here, so that no scanner takes this file for a leak.
const filler = 'Ab1'.repeat(12);

test.each([
  ['postgres://app:p@ss1@db/shop', 'postgres://app:[redacted]@db/shop'],
  [`https://${filler}@example.com/x.git`, 'https://[redacted]@example.com/x.git'],
  ['{"Authorization": "Basic dXNlcg=="}', '{"Authorization": "Basic [redacted]"}'],
  ['sent Bearer abc.def-123 twice', 'sent Bearer [redacted] twice'],
  ['GET /a?x=1&access_token=abc&y=2', 'GET /a?x=1&access_token=[redacted]&y=2'],
  ['postgres://app:a/b+c@db/shop', 'postgres://app:[redacted]@db/shop'],
  ['sent Bearer topsecretletters', 'sent Bearer [redacted]'],
  ['PGPASSWORD=abc API_KEY=def token=ghi psql', 'PGPASSWORD=[redacted] API_KEY=[redacted] token=[redacted] psql'],
  ['{"password":"a b","token": "c","user":"ann"}', '{"password":"[redacted]","token": "[redacted]","user":"ann"}'],
  [String.raw`"{\"accessToken\":\"abc\"}"`, String.raw`"{\"accessToken\":\"[redacted]\"}"`],
  ["connect(password='abc', port=1)", "connect(password='[redacted]', port=1)"],
  ['X-Api-Key: abc123def was refused', 'X-Api-Key: [redacted] was refused'],
  ['Cookie: sid=abc; csrf=def', 'Cookie: sid=[redacted]'],
  ...["Unexpected token: 'else'", "Type '{ password: string; }'", 'http://localhost:5173/@fs/a.js'].map((text) => [
    text,
    text,
  ]),
  ['tool --password abc --db-token=def --verbose', 'tool --password [redacted] --db-token=[redacted] --verbose'],
  ['tool --api-key "a b" x', 'tool --api-key "[redacted]" x'],
  ["['tool', '--secret', 'abc']", "['tool', '--secret', '[redacted]']"],
  ['curl -u admin:abc localhost', 'curl -u admin:[redacted] localhost'],
  ['mysql -u root -pabc shop', 'mysql -u root -p[redacted] shop'],
  ['docker login -u ann -p abc hub', 'docker login -u ann -p [redacted] hub'],
  ['redis-cli -h db -a abc ping', 'redis-cli -h db -a [redacted] ping'],
  ['DB_PASS=abc SIGNING_KEY="d e" db.pass=f', 'DB_PASS=[redacted] SIGNING_KEY="[redacted]" db.pass=[redacted]'],
  ["{ SMTP_PASS: 'abc', PORT: '25' }", "{ SMTP_PASS: '[redacted]', PORT: '25' }"],
  ['dbPass=abc { pass: "d e" }', 'dbPass=[redacted] { pass: "[redacted]" }'],
  ['<password>abc</password>', '<password>[redacted]</password>'],
  ...['--password is required', 'docker run -u 1000:1000 -p 80:80', 'tool --token --help', 'BYPASS=1'].map((text) => [
    text,
    text,
  ]),
  ...[
    '{:password=>"%"}',
    "password=b'%'",
    "CREATE USER ann IDENTIFIED BY '%'",
    "ALTER ROLE ann PASSWORD '%'",
    'root:%@tcp(db:3306)/shop',
    'jdbc:oracle:thin:ann/%@db',
    "[('x-api-key', '%')]",
    "auth=('ann', '%')",
    '[password] => %',
    '{"name":"DB_PASSWORD","value":"%"}',
  ].map((text) => [text.replace('%', 'abc'), text.replace('%', '[redacted]')]),
  ["['name', 'password', 'email']", "['name', 'password', 'email']"],
  ['Server=db;Password=abc;', 'Server=db;Password=[redacted];'],
  ...['ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'sk-ant-', 'npm_', 'sk_live_'].map((start) => [
    `bad ${start}${filler}`,
    'bad [redacted]',
  ]),
  [`id AKIA${'A1'.repeat(8)}`, 'id [redacted]'],
  [`eyJ${filler}.${filler}.${filler}`, '[redacted]'],
  [`-----BEGIN RSA PRIVATE ${'KEY'}-----\n${filler}`, `-----BEGIN RSA PRIVATE ${'KEY'}-----[redacted]`],
  [
    'Bearer authentication failed for task-runner-with-a-long-name',
    'Bearer authentication failed for task-runner-with-a-long-name',
  ],
])('%s', async (text, expected) => {
  expect((await failureOf(text)).message).toBe(expected);
  // The service redacts it once more.
  expect(redactor({}).message(expected)).toBe(expected);
});

test('the values of secret-looking variables go, also when encoded, coloured or in a name', async () => {
  const env = {
    DB_PASSWORD: 'p&ss w0rd',
    API_KEY: 'k3y-k3y',
    BUILDKITE_STEP_KEY: 'checks',
    PWD: 'folder',
    USE_TOKEN: 'true',
  };
  const text = `p&ss w0rd p%26ss%20w0rd ${btoa('k3y-k3y')} k3y\u001b[1m-k3y checks folder true`;
  expect(await failureOf(text, env, 'login[k3y-k3y]')).toMatchObject({
    name: 'login[[redacted]]',
    message: '[redacted] [redacted] [redacted] [redacted] checks folder true',
  });
});

test('a password that is a plain word does not rename tests', async () => {
  const failure = await failureOf('as postgres', { POSTGRES_PASSWORD: 'postgres' }, 'connects to postgres');
  expect(failure).toMatchObject({ name: 'connects to postgres', message: 'as [redacted]' });
});

test("the password in a variable's URL goes where it stands alone", async () => {
  expect((await failureOf('s3cret! is wrong', { DATABASE_URL: 'postgres://app:s3cret!@db/shop' })).message).toBe(
    '[redacted] is wrong',
  );
});

test('clipping leaves no half of a secret', async () => {
  const { message } = await failureOf(`${'x '.repeat(494)}${filler}`, { A_SECRET: filler });
  expect(message).toMatch(/x \[redacted\]$/);
});

test("a test's parameters still tell it from its siblings", async () => {
  expect((await failureOf('no', {}, 'parses[token=else]')).name).toBe('parses[token=else]');
  expect((await failureOf('no', {}, `DB_PASS=${filler} works`)).name).toBe('DB_PASS=[redacted] works');
  expect((await failureOf('no', {}, 'takes --token value')).name).toBe('takes --token value');
  expect((await failureOf('no', {}, `takes --token ${filler}`)).name).toBe('takes --token [redacted]');
});
