import type { Command } from "commander";

export function addContinuityCommands(_program: Command): void {
  // No commands yet.
}
