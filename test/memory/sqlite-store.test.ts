import { sqliteStore } from "../../src/memory/store/sqlite/index.ts";
import { newUser } from "../support/user.mjs";
import { workspaceOf } from "../support/workspace.ts";
import { describeStore } from "./store-contract.ts";

describeStore("SQLite", () => {
  const workspace = workspaceOf(newUser());
  return sqliteStore(() => workspace.store("memory.db"), workspace.storeFile("memory.db"));
});
