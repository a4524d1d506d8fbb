// Runs before each test file. ctxkit reads agents' sessions and edits their settings, so no test may see a real home.
import { afterAll } from "vitest";
import { cleanUp, newUser } from "./user.mjs";

const KEPT = /^(CI|CTXKIT_HOSTS_DIR|CTXKIT_TEST_\w+|VITEST\w*|NODE_ENV)$/;

const { env } = newUser();
for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
Object.assign(process.env, env);

afterAll(cleanUp);
