import type { Finding, ProjectList } from '../../protocol/answers.ts';
import { ApiError, callApi } from '../../util/api-client.ts';
import { messageOf } from '../../util/errors.ts';
import { VERDICT } from '../exit-codes.ts';
import { printJson } from '../terminal.ts';
import { diagnoseProjects, findingsText } from './diagnosis.ts';
import { checkLocally } from './doctor-local.ts';
import { connect, type Options, remedyFor, tokenVariable } from './service.ts';

const ADMIN = 'MASTER_DEBT_ADMIN_TOKEN';

function failed(variable: string, error: unknown): Finding {
  const detail = messageOf(error);
  if (!(error instanceof ApiError)) {
    const remedy = 'Export MASTER_DEBT_URL and a token. With no service yet, `master-debt serve` starts one.';
    return { check: 'connection', ok: false, detail, remedy };
  }
  const check = error.status === 401 ? 'token' : 'connection';
  return { check, ok: false, detail, remedy: remedyFor(error, variable) || undefined };
}

async function checkService(project: string | undefined, variable: string, mostProjects?: number): Promise<Finding[]> {
  try {
    const connection = connect(project, variable);
    const { projects } = await callApi<ProjectList>(connection, '/projects');
    const names = connection.project || !projects.length ? [connection.project] : projects.map(({ name }) => name);
    const { role, findings } = await diagnoseProjects(connection, names.slice(0, mostProjects));
    const misplaced = variable === ADMIN && role !== 'admin';
    const remedy = misplaced ? `Put the admin token in ${ADMIN}, or unset it.` : undefined;
    return [
      { check: 'connection', ok: true, detail: `${connection.url} answers.` },
      { check: 'token', ok: !misplaced, detail: `${variable} holds the ${role} token.`, remedy },
      ...findings,
    ];
  } catch (error) {
    return [failed(variable, error)];
  }
}

/** CI reports with MASTER_DEBT_TOKEN, so it is checked even where the admin token would do for this command. */
async function checkRemotely(project: string | undefined): Promise<Finding[]> {
  const findings = await checkService(project, tokenVariable());
  if (!(process.env[ADMIN] && process.env.MASTER_DEBT_TOKEN)) return findings;
  const tokens = (await checkService(project, 'MASTER_DEBT_TOKEN', 1)).filter(({ check }) => check === 'token');
  return findings.toSpliced(2, 0, ...tokens);
}

export async function doctor({ project, json, config }: Options & { config?: string }): Promise<void> {
  if (process.stderr.isTTY) console.error('Asking the service…');
  const findings = (await Promise.all([checkRemotely(project), checkLocally(config, project)])).flat();
  const ok = findings.every((finding) => finding.ok);
  if (json) printJson({ ok, findings });
  else console.log(findingsText(findings));
  if (!ok) process.exitCode = VERDICT;
}
