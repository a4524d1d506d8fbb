export type HostSettings = object;
