import type { PermissionsReader } from "../permissions/rules.ts";

/** dsh has a sandbox mode and no rules for commands or paths. Any plugin may stop a call, so no line is certain. */
export const permissions: PermissionsReader = {
  read: ({ env, caller }) => ({
    judge: () => ({ verdict: "unknown" }),
    unreadable: [],
    unwritable: [],
    deniedDomains: [],
    isReadOnly: (caller.permissionMode ?? env.DSH_PERMISSION_MODE) === "read-only",
    isSandboxed: (caller.permissionMode ?? env.DSH_PERMISSION_MODE) === "workspace-write",
    problems: [],
  }),
};
