import { readFile } from 'node:fs/promises';
import type { Response } from './exchange.ts';

export interface WithPackedCli {
  /** The tarball that the build made along with this service. On AWS it lies in the function's own read-only code. */
  packedCli: string | URL;
}

/** What `npm install URL` downloads. npm sends no token, and the package holds nothing of the deployment. */
export const getPackedCli = async ({ packedCli }: WithPackedCli): Promise<Response> => ({
  statusCode: 200,
  headers: { 'content-type': 'application/gzip', 'cache-control': 'no-store' },
  body: await readFile(packedCli, 'base64'),
  isBase64Encoded: true,
});
