export { MasterDebt } from './master-debt.ts';
export type { MasterDebtProps } from './props.ts';
