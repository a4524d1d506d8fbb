import type { PermissionsReader } from "../permissions/rules.ts";

export const permissions = {} as PermissionsReader;
