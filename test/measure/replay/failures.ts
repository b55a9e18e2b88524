// What the records say of each failure, and how a policy's starts are scored. docs/replay.md has the definitions.

/** For each run, the failures that are open after it, by file. A failure is `{file, since, redRuns, isOver}`. */
export function failuresAfterEach(runs) {
  let open = new Map();
  return runs.map(({ at, reading }) => {
    const red = new Set(reading.failures.map(({ file }) => file));
    const passed = new Set(reading.passed);
    const skipped = new Set(reading.skipped.map(({ file }) => file).filter((file) => !passed.has(file)));
    for (const failure of open.values()) failure.isOver = !red.has(failure.file) && !skipped.has(failure.file);
    open = new Map([...open].filter(([, { isOver }]) => !isOver));
    for (const file of red) {
      if (!open.has(file)) open.set(file, { file, since: at, redRuns: 0, isOver: false });
      open.get(file).redRuns++;
    }
    return open;
  });
}

/** One policy's fixers on one history. */
export function fixersOn(openAfter) {
  const repairedAt = new Map();
  const starts = [];
  return {
    starts,
    repairedAt,
    isRepaired: (file, runIndex) => repairedAt.has(openAfter[runIndex].get(file)),

    /** Starts a fixer at a time between this run and the next. Returns the files that it repairs. */
    start(files, runIndex, at) {
      const [open, next = open] = openAfter.slice(runIndex);
      const repaired = files
        .map((file) => open.get(file))
        .filter((failure) => failure && next.get(failure.file) === failure && !repairedAt.has(failure));
      for (const failure of repaired) repairedAt.set(failure, at);
      starts.push(repaired);
      return repaired.map(({ file }) => file);
    },
  };
}

export function scoreOf(failures, { starts, repairedAt }, lastingRuns) {
  const lasting = failures.filter(({ redRuns }) => redRuns >= lastingRuns);
  const wentByItself = ({ isOver, redRuns }) => isOver && redRuns < lastingRuns;
  const repaired = lasting.filter((failure) => repairedAt.has(failure));
  return {
    started: starts.length,
    wasted: starts.filter((start) => start.every(wentByItself)).length,
    repairedNothing: starts.filter((start) => start.length === 0).length,
    lasting: lasting.length,
    missed: lasting.length - repaired.length,
    delays: repaired.map((failure) => repairedAt.get(failure) - failure.since).sort((a, b) => a - b),
  };
}
