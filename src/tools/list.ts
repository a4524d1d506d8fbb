import type { Config } from "../config/settings.ts";
import { executionTools } from "./execution/index.ts";
import { insightTools } from "./insight/index.ts";
import { inspectionTools } from "./inspection/index.ts";
import { knowledgeTools } from "./knowledge/index.ts";
import { maintenanceTools } from "./maintenance/index.ts";
import { memoryTools } from "./memory/index.ts";
import { outputTools } from "./output/index.ts";
import type { Tool } from "./tool.ts";

/** The order is part of every request, so it must not vary: the provider caches by prefix. */
const TOOLS: readonly Tool[] = [
  ...executionTools,
  ...knowledgeTools,
  ...outputTools,
  ...inspectionTools,
  ...insightTools,
  ...memoryTools,
  ...maintenanceTools,
];

export function enabledTools(config: Config): Tool[] {
  return TOOLS.filter((tool) => tool.isEnabled(config));
}
