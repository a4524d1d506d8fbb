import type { Handler } from "../handler.ts";

export const memoryHandlers: Handler[] = [];
