import { GetAccountSettingsCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { type Finding, warning } from '../../protocol/answers.ts';
import { messageOf } from '../../util/errors.ts';
import { count } from '../../util/text.ts';
import { CLIENT_OPTIONS } from './client-options.ts';

const CHECK = 'Lambda quota';

/** The queue consumers and the upkeep pass can hold 16 at once, and each CI job that reports takes one more. */
const ENOUGH = 50;

/** A new account may be allowed only 10 functions at once. Lambda then throttles reports in a busy minute. */
export async function probeQuota(client = new LambdaClient(CLIENT_OPTIONS)): Promise<Finding[]> {
  const remedy = `In Service Quotas, raise AWS Lambda's "Concurrent executions" to leave at least ${ENOUGH} unreserved.`;
  try {
    const { AccountLimit } = await client.send(new GetAccountSettingsCommand());
    const free = AccountLimit?.UnreservedConcurrentExecutions ?? 0;
    const detail = `${count(free)} functions may run at once.`;
    return [free < ENOUGH ? warning(CHECK, `Only ${detail}`, remedy) : { check: CHECK, ok: true, detail }];
  } catch (error) {
    return [warning(CHECK, `It cannot be read: ${messageOf(error)}`, remedy)];
  }
}
