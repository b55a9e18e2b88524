import type { Command } from 'commander';

export function addGuardCommand(_program: Command): void {}
