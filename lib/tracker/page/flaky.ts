import { FLAKY_NOTE, FLAKY_TITLE, type FlakyTest, rateOf } from '../flaky.ts';
import type { TrackerView } from '../view.ts';
import { notOnThisPage } from '../words.ts';
import { actionMarkup, type Html, html, path } from './html.ts';
import { sectionFrame } from './section.ts';

const EFFECT = 'Starts a fixer, which measures the rate and has to make the test pass many times in a row.';

const rowMarkup = (test: FlakyTest, showProject: boolean, hidden: boolean): Html =>
  html`<li class="row" data-status="flaky" data-kind="test" data-project="${test.project}" data-size="1"${hidden && ' hidden'}>
    <details>
      <summary>
        <span class="title">${path(test.file)}</span> <span class="badge">Flaky</span> <span class="why" dir="auto">${test.name}</span> <span class="facts about">${showProject && `${test.project} · `}${rateOf(test)}</span>
      </summary>
      <div class="body"><div class="commands">${test.message && html`<h3>Its last failure</h3><pre dir="auto">${test.message}</pre>`}<h3>Commands</h3>${actionMarkup({ command: test.command, effect: EFFECT })}</div></div>
    </details>
  </li>`;

export const flakyMarkup = ({ flaky, projects }: TrackerView): Html | false =>
  flaky.total > 0 &&
  sectionFrame(
    {
      id: 'flaky',
      title: FLAKY_TITLE,
      total: flaky.total,
      note: html`${FLAKY_NOTE} ${notOnThisPage(flaky.total - flaky.tests.length)}`,
    },
    flaky.tests.map((test) => (hidden) => rowMarkup(test, projects.length > 1, hidden)),
  );
