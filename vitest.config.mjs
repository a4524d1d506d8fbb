import { defineConfig } from "vitest/config";
import { buildConstants, dist } from "./scripts/build/layout.mjs";

const common = { setupFiles: ["test/support/isolate.mjs"], testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  define: buildConstants(JSON.stringify(dist)),
  test: {
    // Its ES modules leave out file extensions, which only a bundler forgives.
    server: { deps: { inline: ["jsonc-parser/lib/esm"] } },
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { ...common, name: "product", include: ["test/**/*.test.ts"], exclude: ["test/hosts"] } },
      { extends: true, test: { ...common, name: "hosts", include: ["test/hosts/**/*.test.ts"] } },
    ],
  },
});
