import { compareText } from '../../util/text.ts';
import { judgeByName } from './by-name.ts';
import { codeChange } from './code-change.ts';
import { type Change, type Evaluation, finding, type Judgement, type Listing, Unreadable } from './finding.ts';
import { compareMarkers } from './markers/compare.ts';
import { removedSafeguards } from './markers/safeguards.ts';
import { isCode } from './paths.ts';
import { compareSettings } from './settings/compare.ts';
import { readSettings, type SettingsChange } from './settings/entries.ts';
import { isSettings } from './settings/files.ts';
import { parse } from './syntax/parse.ts';
import type { Source } from './syntax/source.ts';
import { compareTests } from './tests/compare.ts';
import { compareMocks } from './tests/mocks.ts';

const MAX_CHARACTERS = 5_000_000;
const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata)\//;

/** One finding for each line and rule, in the order of the files. */
function listed(judgements: Judgement[]) {
  const unique = new Map(judgements.map(({ found }) => [`${found.file}\n${found.line}\n${found.rule}`, found]));
  return [...unique.values()].sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}

function reasonOf(error: unknown): string {
  if (error instanceof Unreadable) return error.message;
  throw error;
}

type Reading = { old?: Source; now?: Source; settings?: SettingsChange; unread?: Judgement };

async function read(change: Change): Promise<Reading> {
  const { file } = change;
  const hasSettings = isSettings(file) && !SAMPLES.test(file);
  const side = async (text?: string) => {
    if (text === undefined || !(isCode(file) || hasSettings)) return undefined;
    if (text.length > MAX_CHARACTERS) throw new Unreadable('it is larger than 5 MB');
    return parse(file, text);
  };
  try {
    const [now, old] = [await side(change.after), await side(change.before).catch(reasonOf)];
    // Mending a file that could not be read is a fix, but there is nothing to compare it with.
    if (typeof old === 'string') return { unread: finding('unparsed-change', change, `in the base, ${old}`) };
    return { old, now, settings: hasSettings ? await readSettings(change) : undefined };
  } catch (error) {
    return { unread: finding('unreadable', change, reasonOf(error)) };
  }
}

/** Judges a change as a whole, so that what moves from one file to another is not taken for lost or new. */
export async function evaluateChange(changes: Change[], listing: Listing): Promise<Evaluation> {
  const readings = await Promise.all(changes.map(read));
  const all = <Part extends keyof Reading>(part: Part) => readings.flatMap((reading) => reading[part] ?? []);
  const code = codeChange(all('old'), all('now'));
  const judgements = [
    ...all('unread'),
    ...judgeByName(changes, listing),
    ...compareTests(code),
    ...compareMarkers(code),
    ...removedSafeguards(code),
    ...compareMocks(code, listing.after),
    ...compareSettings(all('settings'), listing),
  ];
  return {
    findings: listed(judgements.filter(({ isCertain }) => isCertain)),
    notices: listed(judgements.filter(({ isCertain }) => !isCertain)),
    renamed: code.tests.pairs.flatMap(([old, now]) => (old.file === now.file && old.name === now.name ? [] : old.name)),
  };
}
