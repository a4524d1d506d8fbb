export type SessionReader = object;
