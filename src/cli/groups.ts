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

interface CommandGroup {
  heading: readonly [english: string, chinese: string];
  areas: readonly ((program: Command) => void)[];
}

/** In the order of `--help`. */
export const COMMAND_GROUPS: readonly CommandGroup[] = [
  { heading: ["Set up:", "安装："], areas: [addSetupCommands, addConfigCommands] },
  { heading: ["See:", "查看："], areas: [addInspectCommands, addPanelCommands, addAdviceCommands] },
  { heading: ["Keep out:", "隔离："], areas: [addKnowledgeCommands] },
  { heading: ["Compress:", "压缩："], areas: [addOutputCommands, addCompressCommands] },
  { heading: ["Remember:", "记忆："], areas: [addMemoryCommands, addContinuityCommands, addServerCommands] },
  { heading: ["Started by a host:", "由宿主启动："], areas: [addMcpCommands] },
];
