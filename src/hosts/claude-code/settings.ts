import type { HostSettings } from "../settings/host-settings.ts";

export const settings = {} as HostSettings;
