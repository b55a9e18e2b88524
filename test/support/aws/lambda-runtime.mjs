// Loads the handler as Lambda does, and takes invocations from the parent process.
import { randomUUID } from 'node:crypto';

// Lets a test skip a quiet hour.
const realNow = Date.now;
Date.now = () => realNow() + Number(process.env.CLOCK_AHEAD_MS ?? 0);

const [file, name] = process.env._HANDLER.split('.');
const { [name]: handler } = await import(`${process.env.LAMBDA_TASK_ROOT}/${file}.mjs`);

process.on('message', async ({ event, arn, timeoutMs }) => {
  const deadline = Date.now() + timeoutMs;
  const context = {
    awsRequestId: randomUUID(),
    functionName: process.env.AWS_LAMBDA_FUNCTION_NAME,
    invokedFunctionArn: arn,
    getRemainingTimeInMillis: () => deadline - Date.now(),
  };
  try {
    process.send({ result: await handler(event, context) });
  } catch (error) {
    process.send({ error: error.stack });
  }
});
process.send({ node: process.version });
