import { expect } from "vitest";
import { textOf } from "../../../src/hosts/api/timeline.ts";
import { addCallsOf } from "../../../src/hosts/sessions/bill.ts";
import { ledgerOf } from "../../../src/sessions/ledger/ledger.ts";
import { onCleanUp } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const placeOf = (user, env = {}) => ({ env: { ...user.env, ...env }, config: workspaceOf(user).config });

function figuresAddedBy(add) {
  const bill = { calls: new Map() };
  add(bill);
  const paid = [...bill.calls.values()].filter(({ isCopy }) => !isCopy);
  return paid.map(({ model, provider, tier, usage }) => JSON.stringify([usage, model, provider, tier])).sort();
}

/** Every case of a reader is also one of its usage scan, which must find the same calls. */
export function openSession(reader, user, sessionId) {
  const place = placeOf(user);
  const ref = reader.find(sessionId, place);
  const session = reader.open(ref, place);
  onCleanUp(() => session.close?.());
  if (reader.scanUsage) {
    const scanned = figuresAddedBy((bill) => reader.scanUsage(ref, place, bill));
    expect(scanned).toEqual(figuresAddedBy((bill) => addCallsOf(session.timeline, sessionId, bill)));
  }
  return session;
}

export const inputsOf = (calls) => calls.map((call) => call.usage?.inputTokens);

export const eventsOf = (timeline, kind) => timeline.events.filter((event) => event.kind === kind);

export const textsOf = (timeline, ids) => ids.map((id) => textOf(timeline.items[id]));

/** The items that a request carried, of the given categories. A negative index counts from the end. */
export function carried(timeline, index, ...categories) {
  const ledger = ledgerOf(timeline);
  const request = timeline.requests.at(index);
  return timeline.items.filter((item) => categories.includes(item.category) && ledger.isCarried(item, request.index));
}

/** What was said and done before a request, without what the host added. */
export const dialogueOf = (timeline, index) => carried(timeline, index, "user", "assistant", "toolResults").map(textOf);

/** All that a reader says of a session, in a form that two readings can be compared in. */
export const outlineOf = (timeline) => ({
  items: timeline.items.map((item) => [item.category, item.label, item.replyTo, textOf(item)]),
  requests: timeline.requests,
  events: timeline.events,
  auxiliary: timeline.auxiliary,
  notices: [...timeline.notices.keys()],
});

/** A valid zstd frame of one stored block, as Node 20 cannot compress. */
export function zstdFrame(text) {
  const content = Buffer.from(text);
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  header.writeUIntLE((content.length << 3) | 1, 6, 3);
  return Buffer.concat([header, content]);
}
