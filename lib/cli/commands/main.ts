#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf } from '../../util/errors.ts';
import { TROUBLE } from '../exit-codes.ts';
import { program } from './program.ts';

try {
  await program().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && TROUBLE;
  } else {
    console.error(process.env.MASTER_DEBT_DEBUG ? error : `master-debt: ${messageOf(error)}`);
    process.exitCode = TROUBLE;
  }
}
