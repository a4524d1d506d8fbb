// Usage without the conversation. Past the opening, only rows with figures are parsed.
import type { LogFormat, ScanState } from "../../sessions/scan-logs.ts";
import { type Billing, billRow } from "./billing.ts";

/** Inside a string the quote would be escaped, so text does not match. */
const USAGE_KEY_END = Buffer.from('usage"');

interface State extends Billing, ScanState {
  /** The header is behind, and the first message has shown whether a fork copied any. */
  hasBegun?: boolean;
}

export const USAGE_FORMAT: LogFormat<State> = {
  begin: ({ path }) => ({ path, model: "" }),
  isWanted: (line, { hasBegun }) => !hasBegun || line.includes(USAGE_KEY_END),
  read(row, state) {
    const call = billRow(state, row);
    if (row.type === "message" && !state.hasBegun) {
      state.hasBegun = true;
      if (state.forkedAt !== undefined) state.inherits = true;
    }
    return call;
  },
};
