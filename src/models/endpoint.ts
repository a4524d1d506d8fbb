import type { Environment } from "../base/environment.ts";
import type { Config } from "../config/settings.ts";

type Purpose = keyof Config["models"];

export type Endpoint<For extends Purpose = Purpose> = Config["models"][For] & { apiKey: string | undefined };

/** The endpoint that the user configured, if any. This file is light: ask it before loading the client. */
export function endpointOf<For extends Purpose>(
  { config, env }: { config: Config; env: Environment },
  purpose: For,
): Endpoint<For> | undefined {
  const settings = config.models[purpose];
  if (!settings.baseUrl || !settings.model) return undefined;
  return { ...settings, apiKey: env[settings.apiKeyEnv]?.trim() };
}
