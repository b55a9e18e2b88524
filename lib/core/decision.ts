import type { Project } from '../protocol/settings.ts';

/** What every decision may depend on, besides the rows that it is about. */
export interface Moment {
  project: Project;
  now: number;
  /** What the other projects have spent or reserved today. Known only where `totalPerDayUsd` has to be checked. */
  elsewhereUsd?: number;
}

/** Why a decision does not apply, in words for the person or worker who asked. */
export interface Refusal {
  refused: string;
}

export const isRefusal = (outcome: object | undefined): outcome is Refusal =>
  outcome !== undefined && 'refused' in outcome;

/** For plain data that is built in one order, as rows are. */
export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Rounds away binary noise, so that three times $0.10 fits a budget of $0.30. */
export const usd = (amount: number): number => Math.round(amount * 1e6) / 1e6;
