import type { Host } from "../host.ts";
import { traits } from "./traits.ts";

export const dsh: Host = {
  id: "dsh",
  name: "DeepSeek Harness",
  traits,
  sessions: async () => (await import("./sessions.ts")).reader,
  permissions: async () => (await import("./permissions.ts")).permissions,
  settings: async () => (await import("./settings.ts")).settings,
};
