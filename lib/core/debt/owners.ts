import type { Project } from '../../protocol/settings.ts';
import { isSame } from '../decision.ts';
import type { Debt } from './debt.ts';

type Owned = Pick<Debt, 'owners'>;

/** A report that says nothing of owners leaves them as they are. */
export const withOwners = (debt: Debt, owners: string[] | undefined): Debt =>
  owners && !isSame(owners, debt.owners) ? { ...debt, owners } : debt;

/** The settings of those who own every one of the files, in the order of CODEOWNERS. GitHub's names ignore case. */
function teamsOf({ owners: teams }: Project, files: Owned[]): Project['owners'][string][] {
  const named = new Map(Object.entries(teams).map(([name, team]) => [name.toLowerCase(), team]));
  const [first = [], ...rest] = files.map(({ owners = [] }) => owners.map((owner) => owner.toLowerCase()));
  return first
    .filter((owner) => rest.every((other) => other.includes(owner)))
    .flatMap((owner) => named.get(owner) ?? []);
}

/** Where a task's card goes, if not to the project's channel. */
export const ownersChannel = (project: Project, files: Owned[]): string | undefined =>
  teamsOf(project, files).find(({ channel }) => channel)?.channel;

/** Whose clicks count on a task's card, besides those of the project's approvers. */
export const ownersApprovers = (project: Project, files: Owned[]): string[] =>
  teamsOf(project, files).flatMap(({ approvers = [] }) => approvers);
