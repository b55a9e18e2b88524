export const FILES = ['a.ts', 'b.ts', 'c.ts', 'd.ts'];
export const TESTS = ['first', 'second', 'flaky'];

/** A rename moves a file into this folder. The simulation goes on calling it by its first name. */
const MOVED = 'moved/';
export const firstNameOf = (path) => path.replace(MOVED, '');

/** The default branch: its commits, what is broken at each, and what a reporter can tell of them. */
export function repository({ random, clock, without }) {
  // How many ancestors a report names. With none it is the first release's, which needs honest clocks and no force-push.
  const depth = random.pick([0, 0, 1, 1, 20]);
  const namesAncestry = depth > 0 && without !== 'ancestry';
  const oneCause = random.chance(0.15);
  const flakyFile = random.chance(0.3) ? random.pick(FILES) : undefined;
  const hasRenames = random.chance(0.25);
  const failureOf = (file, name) => ({ kind: 'test', file, name });
  const pathOf = (file, commit) => (commit?.renamed.includes(file) ? MOVED + file : file);
  const past = [];
  const lineOf = (commit) => (commit ? [commit, ...lineOf(commit.parent)] : []);

  const repo = {
    hasAncestry: depth > 0,
    // A force-push that takes a rename back looks like a new file, which may be paid for again.
    allowsForcePush: depth > 0 && !hasRenames,
    /** The next commit's failing test in each file. */
    broken: new Map(),
    head: undefined,
    seconds: 1000,
    failureOf,
    pathOf,

    push({ mayRename } = {}) {
      past.push(...repo.broken);
      const honest = ++repo.seconds;
      const wrong = [repo.head?.time ?? honest, honest - 500, honest + 500, Math.floor(clock.now / 1000) + 1200];
      const time = depth > 0 && random.chance(0.3) ? random.pick(wrong) : honest;
      const renamed = new Set(repo.head?.renamed);
      if (hasRenames && mayRename && repo.head && random.chance(0.4)) renamed.add(random.pick(FILES));
      repo.head = {
        sha: `c0de${honest}`,
        time,
        parent: repo.head,
        broken: new Map(repo.broken),
        renamed: [...renamed],
      };
    },
    forcePush() {
      repo.head = repo.recent();
      repo.broken = new Map(repo.head.broken);
    },
    tip: () => (namesAncestry ? repo.head.sha : undefined),
    lastFew: () => lineOf(repo.head).slice(0, 4),
    recent: () => random.pick(repo.lastFew()),

    /** What a branch breaks: where it can, something that the default branch once had and has no more. */
    anyBreak: () =>
      random.pick(past.filter(([file, name]) => repo.head.broken.get(file) !== name)) ?? [random.pick(FILES), 'second'],

    /** What one run fails, given what is broken. */
    failuresIn: (broken) => [...broken].map(([file, name]) => failureOf(file, name)),
    flakes: () => (flakyFile && random.chance(0.4) ? [failureOf(flakyFile, 'flaky')] : []),

    /** Failures as a run of `commit` reports them. */
    reported: (failures, commit) =>
      failures?.map((failure) => {
        const file = pathOf(failure.file, commit);
        return { ...failure, file, message: oneCause ? 'Cannot find module db' : `${file} is broken` };
      }),
    renamesUpTo: ({ renamed }) => renamed.map((from) => ({ from, to: MOVED + from })),

    described({ sha, time, parent }) {
      const ancestors = lineOf(parent).map((commit) => commit.sha);
      return { sha, time, ancestors: namesAncestry ? ancestors.slice(0, depth) : undefined };
    },
  };
  return repo;
}
