import type { Command } from 'commander';

export function addFreshnessCommands(_program: Command): void {}
