import { fileURLToPath } from 'node:url';
import { execaNode, execaSync } from 'execa';
import pLimit from 'p-limit';
import { ACCOUNT, awsEnv, REGION } from './moto.ts';

/** Runs a function of a deployed template: its own code, handler and environment, on the Node that it names. */
export function lambda({ Properties, PhysicalId }, { assembly, endpoint, env }) {
  const arn = `arn:aws:lambda:${REGION}:${ACCOUNT}:function:${PhysicalId}`;
  const name = Properties.Handler.split('.')[0];
  const root = `${assembly}/asset.${Properties.Code.S3Key.replace('.zip', '')}`;
  const oneAtATime = pLimit(1);
  let output = '';
  let child;

  // A process that died has more to say than the channel that closed.
  const reply = () => child.getOneMessage().catch(async () => Promise.reject(await child.catch((error) => error)));

  async function coldStart() {
    child = execaNode(fileURLToPath(new URL('lambda-runtime.mjs', import.meta.url)), {
      nodePath: Properties.Runtime.replace(/^nodejs(\d+)\.x$/, (_, major) => whereIs(`node${major}`)),
      nodeOptions: [],
      cwd: root,
      all: true,
      extendEnv: false,
      env: {
        ...Properties.Environment.Variables,
        ...awsEnv(endpoint, name),
        ...env,
        _HANDLER: Properties.Handler,
        LAMBDA_TASK_ROOT: root,
        AWS_LAMBDA_FUNCTION_NAME: PhysicalId,
      },
    });
    child.catch(() => {});
    child.all.on('data', (text) => {
      output += text;
    });
    self.node = (await reply()).node;
  }

  const self = {
    name,
    arn,
    node: undefined,
    role: Properties.Role,
    invocations: 0,
    output: () => output,
    invoke: (event) =>
      oneAtATime(async () => {
        if (!child) await coldStart();
        self.invocations++;
        const [{ result, error }] = await Promise.all([
          reply(),
          child.sendMessage({ event, arn, timeoutMs: Properties.Timeout * 1000 }),
        ]);
        if (error) throw new Error(`${name} failed: ${error}`);
        return result;
      }),
    /** The next invocation is a cold start. */
    async stop() {
      child?.kill();
      await child?.catch(() => {});
      child = undefined;
    },
  };
  return self;
}

const whereIs = (program) => execaSync(program, ['--print', 'process.execPath']).stdout;
