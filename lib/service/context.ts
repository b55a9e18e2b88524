import type { Moment } from '../core/decision.ts';
import { isJobOf } from '../core/task/job.ts';
import type { Project, Settings } from '../protocol/settings.ts';
import type { Ledger } from './ledger.ts';
import type { Bus, Chat, Forge, Log, Queue, Runner, Secrets, Trackers } from './ports.ts';

/** What every use case needs. The others below are asked for only where used, which keeps each function small. */
export interface Service {
  settings: Settings;
  /** `projectsOf(settings)`. */
  projects: Project[];
  ledger: Ledger;
  queue: Queue;
  bus: Bus;
  log: Log;
  now(): number;
  newId(): string;
  /** Long work calls this between its steps, where it shares a thread with requests. */
  giveWay?(): Promise<void>;
}

export interface WithSecrets {
  secrets(): Promise<Secrets>;
}

export interface WithRunners {
  /** Throws where the project has none. */
  runnerFor(project: Project): Runner;
  forgeFor(project: Project): Promise<Forge | undefined>;
}

export interface WithChat {
  chat: Chat;
}

export interface WithTrackers {
  trackers: Trackers;
}

export interface WithUrl {
  /** Where people and CI reach the API, without /master-debt. */
  publicUrl: string;
}

/** How many rows one use case writes at a time. */
export const WRITES_AT_ONCE = 16;

export const momentOf = (service: Service, project: Project): Moment => ({ project, now: service.now() });

export const projectNamed = (service: Service, name: string | undefined): Project | undefined =>
  service.projects.find((project) => project.name === name);

export const projectOfJob = (service: Service, job: string): Project | undefined =>
  service.projects.find((project) => isJobOf(project.name, job));
