import type { Command } from "commander";

export function addOutputCommands(_program: Command): void {
  // No commands yet.
}
