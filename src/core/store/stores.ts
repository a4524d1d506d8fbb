import type { Migrations } from "./open.ts";
import { distillationsSchema } from "./schema/distillations.ts";
import { foldsSchema } from "./schema/folds.ts";
import { knowledgeSchema } from "./schema/knowledge.ts";
import { memorySchema, scopeOwnersSchema } from "./schema/memory.ts";
import { originalsSchema } from "./schema/originals.ts";
import { pastPurgesSchema, pastWorkSchema } from "./schema/past-work.ts";
import { savingsReducerSchema, savingsSchema } from "./schema/savings.ts";
import { listingsSchema, usageSchema } from "./schema/usage.ts";

/**
 * Separate files, so that a long indexing job or a first count of usage never delays a prompt.
 * A released script never changes: to alter a table, append another.
 */
export const STORES = {
  "memory.db": [memorySchema, scopeOwnersSchema],
  "content.db": [
    originalsSchema + savingsSchema + knowledgeSchema,
    foldsSchema,
    savingsReducerSchema,
    pastWorkSchema,
    distillationsSchema,
    pastPurgesSchema,
  ],
  "usage.db": [usageSchema, listingsSchema],
} as const satisfies Record<string, Migrations>;

export type StoreName = keyof typeof STORES;
