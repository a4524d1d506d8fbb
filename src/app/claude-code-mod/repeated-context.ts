// After a compaction the host runs the SessionStart hooks again, but a fold has kept what they said before.
import { asString } from "../../core/base/json.ts";
import { asReminder, OUTPUT_UNCHANGED } from "../../hosts/claude-code/fold/attachments.ts";
import type { Appended } from "../../hosts/claude-code/fold/mod-api.ts";
import { knownSession } from "./session.ts";

const PLAIN_OUTPUT = /^<system-reminder>\nSessionStart:compact hook success: (.*)\n<\/system-reminder>$/s;

export const isNew = (context: string): boolean =>
  !knownSession()?.keptContext.some((text) => text.includes(context.trim()));

/** What a hook printed as plain text is no part of its result, and comes as a row that cannot be refused. */
export function withoutRepeatedOutput(row: Appended): Appended {
  if (row.door !== "hook-context") return row;
  const output = PLAIN_OUTPUT.exec(asString(row.message.content[0]?.text) ?? "")?.[1];
  if (output === undefined || isNew(output)) return row;
  return { ...row, message: { ...row.message, content: [{ type: "text", text: asReminder(OUTPUT_UNCHANGED) }] } };
}
