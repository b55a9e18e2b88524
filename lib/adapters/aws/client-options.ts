/** The SDK waits for ever by default, so one dead connection would use up a whole invocation instead of being retried. */
export const CLIENT_OPTIONS = {
  requestHandler: { connectionTimeout: 2000, requestTimeout: 8000, throwOnRequestTimeout: true },
};
