import type { Command } from "commander";

export function addCompressCommands(_program: Command): void {
  // No commands yet.
}
