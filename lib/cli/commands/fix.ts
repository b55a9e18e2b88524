import type { Command } from 'commander';

export function addFixCommands(_program: Command): void {}
