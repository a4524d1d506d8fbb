import type { Handler } from "../handler.ts";

export const shellHandlers: Handler[] = [];
