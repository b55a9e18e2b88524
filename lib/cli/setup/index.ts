import type { ProjectList } from '../../protocol/answers.ts';
import { callApi } from '../../util/api-client.ts';
import { InputError } from '../../util/errors.ts';
import { shellWord } from '../../util/shell.ts';
import { VERDICT } from '../exit-codes.ts';
import { diagnoseProjects, findingsText } from '../operate/diagnosis.ts';
import { paint } from '../terminal.ts';
import { type Deployment, findDeployment, type StackOptions } from './deployment.ts';
import { connectGitHub } from './github.ts';
import { personAtTerminal } from './person.ts';
import { connectSlack } from './slack.ts';

interface SetupOptions extends StackOptions {
  replace?: string[];
  port: number;
  input: boolean;
  browser: boolean;
  printEnv?: boolean;
}

const STEPS = { GitHub: connectGitHub, Slack: connectSlack };

const heading = (text: string) => console.log(`\n${paint('bold', text)}`);

const whatNext = ({ url, alarmTopic }: Deployment): string =>
  `Until a repository has its workflows and has reported, its checks above fail. In each one:
  master-debt init
  gh variable set MASTER_DEBT_URL --body ${url}
  gh secret set DEEPSEEK_API_KEY    # or ANTHROPIC_API_KEY, or CODEX_API_KEY
To hear of alarms, subscribe to ${alarmTopic}`;

export async function setup(options: SetupOptions): Promise<void> {
  const deployment = await findDeployment(options);
  const { url } = deployment;
  const token = (await deployment.read('admin-token'))?.trim();
  if (!token) throw new InputError('The secret admin-token has no value. Store one, as docs/operations.md shows.');
  if (options.printEnv)
    return console.log(`export MASTER_DEBT_URL=${shellWord(url)} MASTER_DEBT_ADMIN_TOKEN=${shellWord(token)}`);

  const { projects } = await callApi<ProjectList>({ url, token }, '/projects');
  if (!projects.length) throw new InputError('The service has no project. Add one to its settings, and deploy again.');
  console.log(`Setting up ${url}`);
  const person = personAtTerminal(options);
  for (const [name, step] of Object.entries(STEPS)) {
    heading(name);
    const replace = options.replace?.includes(name.toLowerCase()) ?? false;
    const left = await step({ deployment, projects, person, replace, env: process.env, port: options.port });
    if (!left) continue;
    person.say(paint('yellow', `Left to do: ${left}`));
    process.exitCode = VERDICT;
  }

  heading('Doctor');
  const names = projects.map(({ name }) => name);
  person.say(findingsText((await diagnoseProjects({ url, token }, names)).findings));
  heading('Next');
  person.say(whatNext(deployment));
}
