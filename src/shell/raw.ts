// The way out: `CTXKIT_RAW=1 npm test` is never compressed.
import type { Environment } from "../base/environment.ts";

export function wantsRawOutput(env: Environment): boolean {
  return /^(1|true|yes|on)$/i.test(env.CTXKIT_RAW ?? "");
}
