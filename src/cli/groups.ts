import type { Command } from "commander";
import { addAdviceCommands } from "./advice/index.ts";
import { addCompressCommands } from "./compress/index.ts";
import { addConfigCommands } from "./config/index.ts";
import { addContinuityCommands } from "./continuity/index.ts";
import { addInspectCommands } from "./inspect/index.ts";
import { addKnowledgeCommands } from "./knowledge/index.ts";
import { addMcpCommands } from "./mcp/index.ts";
import { addMemoryCommands } from "./memory/index.ts";
import { addOutputCommands } from "./output/index.ts";
import { addPanelCommands } from "./panel/index.ts";
import { addServerCommands } from "./server/index.ts";
import { addSetupCommands } from "./setup/index.ts";

/** In the order of `--help`. */
export const COMMAND_GROUPS: readonly ((program: Command) => void)[] = [
  addInspectCommands,
  addPanelCommands,
  addAdviceCommands,
  addContinuityCommands,
  addCompressCommands,
  addOutputCommands,
  addKnowledgeCommands,
  addMemoryCommands,
  addSetupCommands,
  addConfigCommands,
  addMcpCommands,
  addServerCommands,
];
