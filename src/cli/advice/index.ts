import type { Command } from "commander";

export function addAdviceCommands(_program: Command): void {
  // No commands yet.
}
