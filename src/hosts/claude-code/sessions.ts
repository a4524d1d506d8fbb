import type { SessionReader } from "../sessions/reader.ts";

export const reader = {} as SessionReader;
