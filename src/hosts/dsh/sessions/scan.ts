// Usage without the conversation. Past a fork's copied events, only those with figures or a model are parsed.
import type { LogFormat, ScanState } from "../../sessions/scan-logs.ts";
import { type Billing, billEvent } from "./billing.ts";

/** Inside a string the quote would be escaped, so text does not match. */
const MARKS = ['usage"', 'header"'].map((mark) => Buffer.from(mark));

interface State extends Billing, ScanState {
  hasBegun?: boolean;
}

export const USAGE_FORMAT: LogFormat<State> = {
  begin: () => ({ model: "" }),
  isWanted: (line, { hasBegun, seed }) => !hasBegun || seed !== undefined || MARKS.some((mark) => line.includes(mark)),
  read(event, state) {
    const call = billEvent(state, event);
    state.hasBegun = true;
    if (state.seed && event.surfaceOp !== undefined) state.inherits = true;
    return call;
  },
};
