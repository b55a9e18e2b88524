import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const REGION = 'us-east-1';
export const ACCOUNT = '123456789012';

/** All that an AWS client may know in a test: dummy keys and a loopback endpoint. */
export const awsEnv = (endpoint, accessKeyId = 'test') => ({
  AWS_ACCESS_KEY_ID: accessKeyId,
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_REGION: REGION,
  AWS_ENDPOINT_URL: endpoint,
  AWS_ENDPOINT_URL_S3: endpoint,
  AWS_EC2_METADATA_DISABLED: 'true',
});

export async function startMoto(env = {}) {
  const server = execa('python3', [fileURLToPath(new URL('moto-server.py', import.meta.url))], {
    extendEnv: false,
    stderr: ['pipe', 'inherit'],
    env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: 'true', ...env },
  });
  // Rejects with Python's own words where moto is not installed.
  const [port] = await Promise.race([once(server.stdout, 'data'), server]);
  const endpoint = `http://127.0.0.1:${Number(port)}`;
  return {
    endpoint,
    /** For any client of the SDK. */
    config: {
      endpoint,
      region: REGION,
      credentials: { accessKeyId: 'test', secretAccessKey: 'test' },
      useQueueUrlAsEndpoint: false,
    },
    async stop() {
      server.kill();
      await server.catch(() => {});
    },
  };
}
