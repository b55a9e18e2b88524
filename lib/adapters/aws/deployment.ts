/** What the construct and the code that it deploys must agree on. */

/** The environment of every function. It holds names and addresses, never a secret. */
export interface Environment {
  /** Names this deployment: the prefix of its secrets, and the `service` of its logs and metrics. */
  DEPLOYMENT: string;
  PUBLIC_URL: string;
  LEDGER_TABLE: string;
  SPAWN_QUEUE_URL: string;
  UPKEEP_QUEUE_URL: string;
  EVENT_BUS: string;
  TRACKER_BUCKET: string;
}

/** The settings travel beside the code, because a function's environment holds only 4 KB. */
export const SETTINGS_FILE = 'settings.json';

export const EVENT_SOURCE = 'master-debt';
export const METRIC_NAMESPACE = 'MasterDebt';
export const ERRORS_METRIC = 'ErrorsLogged';

export type FunctionName = 'api' | 'slack' | 'spawn' | 'reconcile' | 'notify';
export type SecretKind = 'admin-token' | 'signing-key' | 'report-token' | 'slack' | 'github';

export interface SecretId {
  kind: SecretKind;
  /** Only report tokens have one. */
  project?: string;
}

/** All that each function's role may read. */
export const SECRETS_OF: Record<FunctionName, SecretKind[]> = {
  api: ['admin-token', 'signing-key', 'report-token', 'slack', 'github'],
  slack: ['slack'],
  spawn: ['signing-key', 'github'],
  reconcile: ['signing-key', 'slack', 'github'],
  notify: ['signing-key', 'slack'],
};

export const secretName = (deployment: string, kind: SecretKind, project?: string): string =>
  [deployment, kind, project].filter(Boolean).join('/');
