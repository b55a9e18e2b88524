// Reads recorded runs straight from git, so a bare clone will do. A run is `{at, sha, reading}`.
import { emptyReading } from '../../../lib/report/ci/gather.ts';
import { readReport } from '../../../lib/report/read.ts';
import { git } from '../../../lib/util/git.ts';
import { groupBy } from '../../../lib/util/lists.ts';
import { sha1 } from '../../../lib/util/text.ts';

const LAMMPS_COMMIT = '7e9c491';
const ZEPHYR_COMMIT = '68cabf3';

/** Yields `[name, runs]` for each group of paths, with the runs in order. */
async function* historiesIn(clone, commit, folder, groupOf, runOf) {
  const paths = (await git(clone, ['ls-tree', '-r', '--name-only', commit, folder])).split('\n');
  for (const [name, group] of groupBy(paths.filter(groupOf), groupOf)) {
    const runs = [];
    for (const path of group) runs.push(await runOf(await git(clone, ['show', `${commit}:${path}`]), path));
    yield [name, runs.sort((a, b) => a.at - b.at)];
  }
}

function lammpsRun(json, path) {
  const { metadata, tests } = JSON.parse(json);
  const having = (...statuses) => Object.keys(tests).filter((file) => statuses.includes(tests[file].status));
  const reading = {
    ...emptyReading('junit'),
    failures: having('failed', 'error').map((file) => ({
      kind: 'test',
      file,
      name: file,
      message: tests[file].message,
    })),
    skipped: having('skipped').map((file) => ({ file, name: file })),
    passed: having('passed', 'runtest'),
  };
  const [, day, time] = /([\d-]+)T([\d-]+)Z/.exec(path);
  return { at: Date.parse(`${day}T${time.replaceAll('-', ':')}Z`), sha: metadata.sha, reading };
}

async function zephyrRun(xml, path) {
  const files = new Set();
  const placed = xml.replace(/<testcase classname="([^"]+)"/g, (start, scenario) => {
    const file = `tests/${scenario}/testcase.yaml`;
    files.add(file);
    return `${start} file="${file}"`;
  });
  const source = { name: path, bytes: Buffer.from(placed) };
  const reading = await readReport(source, { repository: '/zephyr', tracked: [...files], env: {} });
  // Each folder is named after the commit that was tested.
  return { at: Date.parse(`${/ timestamp="([^"]+)"/.exec(xml)[1]}Z`), sha: sha1(path.split('/')[1]), reading };
}

const lammps = (suite) => (clone) =>
  historiesIn(clone, LAMMPS_COMMIT, `data/${suite}`, (path) => path.split('/')[2], lammpsRun);

const zephyr = (boards) => (clone) =>
  historiesIn(
    clone,
    ZEPHYR_COMMIT,
    'results',
    (path) => boards.find((board) => path.includes(`/${board}_`)),
    zephyrRun,
  );

export const HISTORIES = {
  'lammps-regression': lammps('full-regression'),
  'lammps-unit': lammps('unit-tests'),
  zephyr: zephyr(['mimxrt1015_evk', 'b_u585i_iot02a', 'disco_l475_iot1', 'nucleo_f091rc']),
  'zephyr-apart': zephyr(['nucleo_f103rb', 'nucleo_f207zg', 'nucleo_f429zi', 'nucleo_f746zg']),
};
