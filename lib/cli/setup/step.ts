import type { ProjectList } from '../../protocol/answers.ts';
import type { Deployment } from './deployment.ts';
import type { Person } from './person.ts';

export interface Context {
  deployment: Deployment;
  projects: ProjectList['projects'];
  person: Person;
  env: NodeJS.ProcessEnv;
  /** Stores new credentials even where there are some. */
  replace: boolean;
  /** Where the browser comes back to from GitHub. */
  port: number;
}

/** Connects one outside service, and returns what is left for a person to do. A second run changes nothing. */
export type Step = (context: Context) => Promise<string | undefined>;
