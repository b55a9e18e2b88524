import path from 'node:path';
import { type Verification, verify } from '../fixer/verify.ts';
import { Repository } from '../fixer/workspace/repository.ts';
import { cancelledBySignals } from '../fixer/workspace/scratch.ts';
import { culpritInWords } from '../proof/culprit.ts';
import { type Concern, questionOn, verdictOf } from '../proof/verdict.ts';
import { InputError } from '../util/errors.ts';
import { redactor } from '../util/secrets.ts';
import { UNPRINTABLE } from '../util/text.ts';
import { VERDICT } from './exit-codes.ts';
import { inert, printJson } from './terminal.ts';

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

const redacted = (text: string): string => redactor(process.env).message(text);

function asJson(verification: Verification) {
  const { culprit = null, doubts, refusals, steps, runs } = verification;
  const safe = (concern: Concern) => ({ ...concern, message: redacted(concern.message) });
  return {
    verdict: verdictOf(verification),
    culprit,
    doubts: doubts.map(safe),
    findings: refusals.map(safe),
    steps: steps.map((step) => ({ ...step, result: redacted(step.result) })),
    runs,
  };
}

const printable = (text: string): string => inert(redacted(text));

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
  else if (json) printJson(asJson(verification));
  else console.log(printable(inWords(verification)));
  if (verdictOf(verification) !== 'proved') process.exitCode = VERDICT;
}
