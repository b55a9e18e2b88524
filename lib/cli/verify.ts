import path from 'node:path';
import { type Verification, verify } from '../fixer/verify.ts';
import { Repository } from '../fixer/workspace/repository.ts';
import { cancelledBySignals } from '../fixer/workspace/scratch.ts';
import { culpritInWords } from '../proof/culprit.ts';
import { questionOn, verdictOf } from '../proof/verdict.ts';
import { InputError } from '../util/errors.ts';
import { redactor } from '../util/secrets.ts';
import { UNPRINTABLE } from '../util/text.ts';
import { VERDICT } from './exit-codes.ts';

interface Options {
  base: string;
  review?: string;
  printPrompt?: boolean;
  json?: boolean;
}

function inWords(verification: Verification): string {
  const { steps, refusals, doubts, culprit } = verification;
  const ending = { proved: 'Proved.', doubted: `Doubted. ${questionOn(doubts, culprit)}`, refused: 'Refused.' };
  return [
    ...(culprit ? [`Culprit: ${culpritInWords(culprit)}`] : []),
    ...steps.map(({ step, result }) => `${step}: ${result}`),
    ...doubts.map(({ message }) => `doubt: ${message}`),
    ...refusals.map(({ message }) => `finding: ${message}`),
    ending[verdictOf(verification)],
  ].join('\n');
}

function asJson(verification: Verification): string {
  const { culprit = null, doubts, refusals: findings, steps, runs } = verification;
  return JSON.stringify({ verdict: verdictOf(verification), culprit, doubts, findings, steps, runs }, null, 2);
}

/** The text comes from the change and from its tests, and must not steer a terminal or a CI log. */
const printable = (text: string): string =>
  redactor(process.env)
    .message(text)
    .replace(UNPRINTABLE, '?')
    .replace(/^\s*::|##(?=\[)/gm, '?');

export async function runVerify(names: string[], { base, review, printPrompt, json }: Options): Promise<void> {
  const { env } = process;
  const repository = await Repository.open(process.cwd(), env).catch(() => {
    throw new InputError(`${process.cwd()} is not in a git work tree.`);
  });
  const files = [...new Set(names.map((name) => path.relative(repository.dir, name)))];
  const outside = files.find((file) => /^(\.\.(\/|$)|$)/.test(file));
  if (outside !== undefined) throw new InputError(`${outside || '.'} is not a file of this repository.`);
  const say = (line: string) => process.stderr.isTTY && console.error(printable(line));

  const verification = await verify({ repository, files, base, review, env, signal: cancelledBySignals(), say });
  if (printPrompt && verification.prompt) process.stdout.write(verification.prompt.replace(UNPRINTABLE, '?'));
  else console.log(json ? asJson(verification) : printable(inWords(verification)));
  if (verdictOf(verification) !== 'proved') process.exitCode = VERDICT;
}
