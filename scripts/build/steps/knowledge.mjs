// The worker thread that turns HTML and PDF into text. src/knowledge/formats/converter.ts starts it.
import { bundleForNode } from "../bundle.mjs";

export function build() {
  return bundleForNode({ "convert/worker": "src/knowledge/formats/worker.ts" }, "convert");
}
