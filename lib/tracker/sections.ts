import type { Group, Status } from '../protocol/answers.ts';

/** From the top of the page down. */
export const SECTION_TITLES = {
  attention: 'Needs a person',
  ready: 'Waiting to be merged',
  fixing: 'Being fixed',
  queued: 'Queued',
  pulls: "People's pull requests",
  merged: 'Merged, and waiting for CI',
  watching: 'Watching',
  aside: 'Set aside',
  resolved: 'Resolved in the last 7 days',
};
export type SectionId = keyof typeof SECTION_TITLES;

const SECTION_OF: Record<Status, SectionId> = {
  'needs-decision': 'attention',
  'handed-back': 'attention',
  'gave-up': 'attention',
  stalled: 'attention',
  'awaiting-approval': 'attention',
  fixing: 'fixing',
  queued: 'queued',
  ready: 'ready',
  watching: 'watching',
  dismissed: 'aside',
  muted: 'aside',
  resolved: 'resolved',
};

export function sectionOf({ subject, status, merged }: Group): SectionId {
  const section = status === 'ready' && merged ? 'merged' : SECTION_OF[status];
  // Whether a person's pull request gets merged is its author's business, and holds up no fix.
  return subject === 'pull' && section !== 'attention' && section !== 'resolved' ? 'pulls' : section;
}
