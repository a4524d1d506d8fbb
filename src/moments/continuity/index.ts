import type { Handler } from "../handler.ts";

export const continuityHandlers: Handler[] = [];
