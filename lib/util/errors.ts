/** A fault in what a person or a client supplied. Its message is the whole story, so no stack trace is shown. */
export class InputError extends Error {
  override name = 'InputError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
