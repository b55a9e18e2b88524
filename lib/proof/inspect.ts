import path from 'node:path';
import type { RepoSettings } from '../protocol/repo-settings.ts';
import { SHORTEST_KEY } from '../util/environment.ts';
import { plural } from '../util/text.ts';
import { changesBetween } from './changes.ts';
import type { Subject } from './checks/check-run.ts';
import { scriptsOf } from './checks/targets.ts';
import { evaluateChange } from './guard/evaluate-change.ts';
import type { Change, Finding } from './guard/finding.ts';
import { isJudged, isTestCode } from './guard/index.ts';
import { evaluateMerge } from './merge.ts';
import type { Repository } from './ports.ts';
import { belongsToTests } from './trials/old-tests.ts';
import { holdsAnswers } from './trials/parsed-file.ts';
import type { Concern, Findings } from './verdict.ts';

/** Where a change starts, and what its author answers for. */
export interface Scope {
  repository: Repository;
  settings: RepoSettings;
  /** The commit that has the debt. */
  base: string;
  /** The commit that the change builds on: `base`, or a merge of it with earlier work. */
  start: string;
  /** The files of `start` that hold conflict markers. */
  conflicts: string[];
  /** The earlier work holds people's commits, which are not for the proof to judge. */
  isShared: boolean;
  subjects: Subject[];
  /** The environment whose API keys must stay out of the change. */
  env: NodeJS.ProcessEnv;
}

const MAX_PATCH_MB = 5;
const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

function keysIn(patch: string, env: NodeJS.ProcessEnv): Concern[] {
  const added = (patch.match(/^\+.*/gm) ?? []).join('\n');
  return Object.entries(env)
    .filter(([name, key = '']) => name.endsWith('_API_KEY') && key.trim().length >= SHORTEST_KEY)
    .filter(([, key = '']) => added.includes(key.trim()))
    .map(([name]) => ({ rule: 'key-committed', message: `The change holds the value of ${name}.` }));
}

async function riggedScripts(scope: Scope, commit: string): Promise<Concern[]> {
  const scripts = Object.values(scope.settings.checks).flatMap(scriptsOf);
  const mayChange = [...scope.conflicts, ...scope.subjects.map(({ file }) => file)];
  return (await scope.repository.changedFiles(scope.start, commit, 'MDT'))
    .filter((file) => scripts.includes(file) && !mayChange.includes(file))
    .map((file) => ({ rule: 'check-script', file, message: `It changes ${file}, the script that runs a check.` }));
}

async function removedDebt({ repository, base, subjects }: Scope, commit: string): Promise<Concern[]> {
  const changed = new Set(await repository.changedFiles(base, commit, 'MDT'));
  const concerns: Concern[] = [];
  for (const { file, failures } of subjects.filter((subject) => changed.has(subject.file))) {
    const [before = '', after] = await Promise.all([base, commit].map((side) => repository.read(side, file)));
    // A file may hold nothing but what is wrong with it, such as an unused import.
    const isEmptied = after?.trim() === '' && (before.match(/\S.*/g)?.length ?? 0) > Math.max(1, failures.length);
    const verb = after === undefined ? 'deletes' : isEmptied && 'empties';
    if (verb) concerns.push({ rule: 'debt-removed', file, message: `It ${verb} ${file}, the file in debt.` });
  }
  return concerns;
}

const leadsOut = (file: string, link: string): boolean =>
  path.isAbsolute(link) || /^\.\.(\/|$)/.test(path.posix.join(file, '..', link));

const onlyTestsFail = ({ subjects }: Scope): boolean =>
  subjects.every(({ failures }) => failures.length > 0 && failures.every(({ kind }) => kind === 'test'));

/** Silencing a linter or a type checker in the product cannot make a test pass, and honest repairs do it too. */
const isBesideTheDebt = ({ rule, file }: Finding, scope: Scope): boolean =>
  ['suppression', 'type-escape'].includes(rule) && !isTestCode(file) && onlyTestsFail(scope);

/** A line may gain a comma. */
function keepsAllLines({ before = '', after = '' }: Change): boolean {
  const [old = [], now = []] = [before, after].map((text) => text.split(/,?\r?\n/));
  return now.reduce((kept, line) => (line === old[kept] ? kept + 1 : kept), 0) === old.length;
}

/** New cases in the data of the tests, beside a repair. Whether the repair depends on them is for the old tests to say. */
const isMoreData = ({ rule, file }: Finding, changes: Change[], scope: Scope): boolean =>
  rule === 'snapshot-changed' &&
  !holdsAnswers(file) &&
  onlyTestsFail(scope) &&
  changes.some((change) => !isTestCode(change.file)) &&
  changes.some((change) => change.file === file && keepsAllLines(change));

const concernOf = (finding: Finding, lead = ''): Concern => ({
  ...finding,
  message: `${lead}${finding.file}:${finding.line}: ${finding.message} (${finding.rule})`,
});

/** Judges `commit` without running any of its code. `renamed` are the old names of tests that it renames or moves. */
export async function inspect(scope: Scope, commit: string): Promise<Findings & { renamed?: string[] }> {
  const { repository, base, start, conflicts, isShared } = scope;
  const patch = await repository.patch(start, commit);
  if (patch.length > MAX_PATCH_MB * 2 ** 20) {
    const message = `The change is larger than ${MAX_PATCH_MB} MB.`;
    return { refusals: [{ rule: 'too-large', message }], doubts: [], steps: [] };
  }
  const { changes, listing } = await changesBetween(repository, isShared ? start : base, commit);
  const judged = changes.filter(({ file }) => isJudged(file));
  const verdict = await (isShared && conflicts.length ? evaluateMerge(scope, commit) : evaluateChange(judged, listing));

  const own = verdict.findings;
  const aside = own.filter((finding) => isBesideTheDebt(finding, scope));
  const findings = own.filter((one) => !aside.includes(one)).map((one) => concernOf(one, 'It weakens a check. '));
  const notices = verdict.notices.filter((notice) => !isMoreData(notice, changes, scope));
  const doubts = [...aside, ...notices].map((notice) => concernOf(notice));
  const refusals = [
    ...keysIn(patch.toString(), scope.env),
    ...(await riggedScripts(scope, commit)),
    ...findings,
    ...(await removedDebt(scope, commit)),
  ];
  for (const { file, link } of changes)
    if (link !== undefined && leadsOut(file, link))
      refusals.push({ rule: 'link-out', file, message: `${file} links out of the repository.` });
  for (const file of conflicts)
    if (CONFLICT_MARKER.test((await repository.read(commit, file)) ?? ''))
      refusals.push({ rule: 'conflict-left', file, message: `${file} still has conflict markers.` });

  const unsure = doubts.length ? `unsure of ${plural(doubts.length, 'change')}` : 'no check is weakened';
  const result = refusals.length ? plural(refusals.length, 'finding') : unsure;
  return {
    refusals,
    doubts,
    steps: [{ step: 'Guard', result }],
    renamed: verdict.renamed,
  };
}

/**
 * The guard's doubts, without those about product code that only comes back as it was at `green`, such as a `catch`
 * that the culprit removed.
 */
export async function newSinceGreen(scope: Scope, commit: string, doubts: Concern[], green?: string) {
  const isOfProduct = ({ file, line }: Concern) => file !== undefined && line !== undefined && !belongsToTests(file);
  const files = doubts.filter(isOfProduct).map(({ file }) => file);
  if (!green || !files.length || !onlyTestsFail(scope)) return doubts;
  const { changes, listing } = await changesBetween(scope.repository, green, commit);
  const judged = changes.filter(({ file }) => files.includes(file) && isJudged(file));
  const { findings, notices } = await evaluateChange(judged, listing);
  const isNew = ({ file, rule }: Concern) =>
    [...findings, ...notices].some((one) => one.file === file && one.rule === rule);
  return doubts.filter((doubt) => !isOfProduct(doubt) || isNew(doubt));
}
