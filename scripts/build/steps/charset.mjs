// The encoding detector is WebAssembly, so it stays out of the bundles: src/core/text/decode.ts loads it when it must.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build as bundle } from "rolldown";
import { dist, root } from "../layout.mjs";

/** The package imports its `.wasm` file as a module, which Node 20 cannot. This is that module, as JavaScript. */
function wasmAsModule(path) {
  const bytes = readFileSync(path);
  const names = WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map(({ name }) => name);
  return `import * as glue from "./chardetng_wasm_bg.js";
    const compiled = new WebAssembly.Module(Buffer.from("${bytes.toString("base64")}", "base64"));
    export const { ${names} } = new WebAssembly.Instance(compiled, { "./chardetng_wasm_bg.js": glue }).exports;`;
}

export async function build() {
  const { output } = await bundle({
    cwd: root,
    input: "chardetng-wasm",
    platform: "node",
    resolve: { mainFields: ["module"] },
    plugins: [{ name: "wasm", load: { filter: { id: /\.wasm$/ }, handler: wasmAsModule } }],
    output: { file: join(dist, "charset", "detector.cjs"), format: "cjs" },
  });
  return output[0].moduleIds;
}
