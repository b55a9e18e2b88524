// Every kind of row, with the upgrades that lead to its present format.
import { agendaSchema } from '../../core/capacity/agenda.ts';
import { capacitySchema } from '../../core/capacity/capacity.ts';
import { debtSchema } from '../../core/debt/debt.ts';
import { evidenceSchema } from '../../core/evidence/evidence.ts';
import { newestSchema, runRefSchema, unfinishedSchema } from '../../core/evidence/records.ts';
import { taskSchema } from '../../core/task/task.ts';
import { chatCardSchema } from '../../core/view/chat-card.ts';
import { statsSchema } from '../../core/view/stats.ts';
import { unchanged } from './rows.ts';
import { debtOfFile } from './upgrades/file-row.ts';
import { redactedEvidence } from './upgrades/secrets.ts';
import { capacityOfBooks, chatCardOfTold, statsById } from './upgrades/small-rows.ts';

export const KINDS = {
  // Format 2 is format 1 while its task is being split off.
  debt: { schema: debtSchema, upgrades: [unchanged, debtOfFile, unchanged] },
  task: { schema: taskSchema, upgrades: [] },
  evidence: { schema: evidenceSchema, upgrades: [redactedEvidence] },
  chatCard: { schema: chatCardSchema, upgrades: [chatCardOfTold] },
  newest: { schema: newestSchema, upgrades: [unchanged] },
  history: { schema: runRefSchema, upgrades: [unchanged] },
  unfinished: { schema: unfinishedSchema, upgrades: [unchanged] },
  capacity: { schema: capacitySchema, upgrades: [capacityOfBooks] },
  agenda: { schema: agendaSchema, upgrades: [] },
  stats: { schema: statsSchema, upgrades: [statsById] },
};
