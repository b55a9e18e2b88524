import { readFileSync } from 'node:fs';
import { compareText } from '../../util/text.ts';
import { type Fields, fields, text } from '../syntax/fields.ts';
import type { Job, Shard } from './job.ts';

const SHARD_KEY = /^(?:test[_-]?)?(?:shard|split|chunk|partition|ci_node(?=_))s?[_-]?(?:index|id|number|num)?$/i;
const TOTAL_KEY = /^(?:total|(?:total|num)[_-]?\w+s|(?:shard|split|chunk|partition|ci_node)s?[_-]?(?:total|count))$/i;

export function githubActions(env: NodeJS.ProcessEnv): Job | undefined {
  if (!env.GITHUB_ACTIONS) return undefined;
  const event = jsonOrEmpty(() => readFileSync(env.GITHUB_EVENT_PATH ?? '', 'utf8'));
  const [pull, group] = [fields(event.pull_request), fields(event.merge_group)];
  const [, refType, ref] = /^refs\/(\w+)\/(.*)/.exec(env.GITHUB_REF ?? '') ?? [];
  const { leg, shard } = legOf(env);
  const isPull = env.GITHUB_HEAD_REF || event.pull_request || event.merge_group;
  const protectedBranch = refType === 'heads' && env.GITHUB_REF_PROTECTED === 'true' ? ref : undefined;
  return {
    run: env.GITHUB_RUN_ID,
    attempt: Number(env.GITHUB_RUN_ATTEMPT),
    name: [env.GITHUB_WORKFLOW, env.GITHUB_JOB, leg].filter(Boolean).join('/'),
    shard,
    branch: env.GITHUB_HEAD_REF || text(fields(pull.head).ref) || ref || env.GITHUB_REF_NAME,
    defaultBranch:
      text(fields(event.repository).default_branch) ?? (env.GITHUB_EVENT_NAME === 'schedule' ? ref : undefined),
    pullOrTag: isPull || refType === 'tags' ? String(pull.number ?? refType) : undefined,
    target: env.GITHUB_BASE_REF || text(group.base_ref)?.replace('refs/heads/', '') || protectedBranch,
    base: text(fields(pull.base).sha) ?? text(group.base_sha),
    merge: refType === 'pull' ? env.GITHUB_SHA : undefined,
    expectedHead: /^(?:workflow_run|issue_comment|\w+_dispatch)$/.test(env.GITHUB_EVENT_NAME ?? '')
      ? env.GITHUB_SHA
      : undefined,
  };
}

/** The Action passes the matrix on, since the runner does not. Shards share a check, and other legs get one each. */
function legOf(env: NodeJS.ProcessEnv): { leg: string; shard?: Shard } {
  const values = Object.entries(jsonOrEmpty(() => env.MASTER_DEBT_MATRIX ?? '')).sort(([a], [b]) => compareText(a, b));
  const strategy = jsonOrEmpty(() => env.MASTER_DEBT_STRATEGY ?? '');
  const label = (entries: typeof values) =>
    entries.map(([, value]) => (typeof value === 'string' ? value : JSON.stringify(value))).join(',');
  const position = values.find(([key]) => SHARD_KEY.test(key));
  const count = values.find(([key]) => TOTAL_KEY.test(key));
  const others = values.filter((entry) => entry !== position && entry !== count);
  const [stated, statedTotal = count?.[1]] = String(position?.[1]).split('/');
  const [index, total] =
    statedTotal === undefined && !others.length
      ? [Number(strategy['job-index']) + 1, Number(strategy['job-total'])]
      : // Where shards are counted from 0, that one takes the last place.
        [Number(stated) === 0 ? Number(statedTotal) : Number(stated), Number(statedTotal)];
  const known = position && Number.isInteger(index) && Number.isInteger(total) && index >= 1 && index <= total;
  return known ? { leg: label(others), shard: { index, total } } : { leg: label(values) };
}

function jsonOrEmpty(read: () => string): Fields {
  try {
    return fields(JSON.parse(read()));
  } catch {
    return {};
  }
}
