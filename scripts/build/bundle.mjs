import { join } from "node:path";
import { build } from "rolldown";
import { buildConstants, dist, root } from "./layout.mjs";

/**
 * Bundles `input` ({ "folder/name": source file }) for Node, and returns the files that went in.
 * CommonJS, because Node starts it a third faster than ES modules. Every `import()` becomes a chunk in `chunkFolder`.
 * `groups` gathers modules, each with what it imports, into chunks of a given name.
 * All output sits one folder below dist/, so that `..` is the built folder from anywhere.
 */
export async function bundleForNode(input, chunkFolder, groups = []) {
  const { output } = await build({
    cwd: root,
    input,
    platform: "node",
    resolve: {
      mainFields: ["module", "main"],
      alias: { "@modelcontextprotocol/server/_shims": join(root, "scripts/build/mcp-shims.mjs") },
    },
    transform: { target: "node20", define: buildConstants('__dirname + "/.."') },
    checks: { pluginTimings: false },
    output: {
      dir: dist,
      format: "cjs",
      strict: true,
      dynamicImportInCjs: false,
      entryFileNames: "[name].cjs",
      chunkFileNames: `${chunkFolder}/[name].cjs`,
      codeSplitting: { groups },
      // One Chinese message would make a whole chunk a string of two-byte characters, which takes longer to load.
      minify: { compress: true, mangle: false, codegen: { removeWhitespace: true, asciiOnly: true } },
      comments: false,
    },
  });
  return output.flatMap((chunk) => chunk.moduleIds ?? []);
}
