import type { Handler } from "../handler.ts";

export const gateHandlers: Handler[] = [];
