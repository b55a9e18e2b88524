import { documentOf } from './document.ts';
import { html } from './html.ts';

export interface Signpost {
  heading: string;
  explanation: string;
  /** What to run to get in. */
  command: string;
}

/** What a browser gets in place of the tracker: what happened, and what to do. */
export const signpostPage = ({ heading, explanation, command }: Signpost): string =>
  documentOf(
    'tracker',
    html`<main class="signpost">
      <h1>${heading}</h1>
      <p>${explanation}</p>
      <p>To get a new link, run this where <code>MASTER_DEBT_URL</code> and a token are set:</p>
      <div class="command"><code>${command}</code></div>
      <p><small>No token? Ask whoever runs this service for a link. A link can only read.</small></p>
    </main>`,
  );
