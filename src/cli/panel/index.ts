import type { Command } from "commander";

export function addPanelCommands(_program: Command): void {
  // No commands yet.
}
