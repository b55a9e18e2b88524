import { count, dollars } from '../../util/text.ts';
import { stateOf } from '../facts.ts';
import type { ProjectSummary } from '../projects.ts';
import type { TrackerView } from '../view.ts';
import { type Html, html, time } from './html.ts';

/** A longer table starts closed, so that it does not push the work off the screen. */
const PROJECTS_SHOWN_AT_FIRST = 6;

const dot = (halted: boolean, text: string): Html => html`<span class="state${halted && ' halted'}">${text}</span>`;

/** The page cannot know that the service is up now, so it says when the service last did its upkeep. */
export function stateMarkup({ projects, builtAt }: TrackerView): Html {
  const [only] = projects.length === 1 ? projects : [];
  const halted = projects.filter(({ halt }) => halt).length;
  const text = only ? stateOf(only) : `${count(projects.length - halted)} of ${count(projects.length)} at work`;
  return html`<p class="states">
    <span class="if-fresh">${dot(halted > 0, text)}</span><span class="if-stale">${dot(true, 'State unknown')}</span>
    ${only?.reconciledAt && html`<span>Upkeep ran ${time(only.reconciledAt)}</span>`}
    <span>Built ${time(builtAt)}</span>
  </p>`;
}

const projectRow = (each: ProjectSummary): Html => html`<tr>
  <th scope="row"><a href="#project=${encodeURIComponent(each.project)}">${each.project}</a></th>
  <td>${dot(Boolean(each.halt), stateOf(each))}</td>
  <td>${count(each.needAPerson)}</td><td>${count(each.fixesToMerge)}</td><td>${count(each.openFiles)}</td><td>${dollars(each.spentTodayUsd)}</td>
</tr>`;

export const projectsMarkup = ({ projects }: TrackerView): Html | false =>
  projects.length > 1 &&
  html`<details id="projects"${projects.length <= PROJECTS_SHOWN_AT_FIRST && ' open'}>
    <summary>Projects <span class="count">${count(projects.length)}</span></summary>
    <table>
      <thead><tr><th>Project</th><th>State</th><th>Need a person</th><th>To merge</th><th>Open debt</th><th>Spent today</th></tr></thead>
      <tbody>${projects.map(projectRow)}</tbody>
    </table>
  </details>`;
