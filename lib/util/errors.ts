/** A fault in what a person or a client supplied. Its message is the whole story, so no stack trace is shown. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The service cannot do its work just now, as on a full disk. Its message is for the caller, who may try again. */
export class UnavailableError extends Error {
  override name = 'UnavailableError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
