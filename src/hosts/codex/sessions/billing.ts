// Which of a thread's rows were paid for in it, and on what terms. The reader and the usage scan share it.
import { asObject, asString, type JsonObject } from "../../../core/base/json.ts";
import type { ModelCall, Usage } from "../../api/timeline.ts";
import { headerIn, unwrap } from "./header.ts";
import { type CopiedRows, copiedRowsAfter, isCopied } from "./inheritance.ts";
import { type UsageMeter, usageInEvent, usageInRecord } from "./usage.ts";

/** Plain JSON. */
export interface Billing {
  /** Undefined until the thread's header has been read. */
  copied?: CopiedRows;
  meter: UsageMeter;
  setting: Pick<ModelCall, "model" | "provider" | "tier" | "branch">;
}

export const newBilling = (): Billing => ({ meter: { responses: {} }, setting: { model: "" } });

/** Ask about each row of the thread's own files, in order. */
export function isInherited(billing: Billing, record: JsonObject): boolean {
  if (billing.copied) return isCopied(billing.copied, record);
  const header = headerIn(record);
  if (header) billing.copied = copiedRowsAfter(header);
  return false;
}

/** Notes what a row sets for later requests, and gives the usage that it adds to this thread's. */
export function billRow({ meter, setting }: Billing, record: JsonObject, wasInherited: boolean): Usage | undefined {
  const { type, payload } = unwrap(record);
  const event = type === "event_msg" ? payload.type : undefined;
  if (type === "token_usage_record" || event === "token_count") {
    const usage = event ? usageInEvent(meter, payload) : usageInRecord(meter, payload);
    return wasInherited ? undefined : usage;
  }
  if (type === "turn_context") {
    setting.model = asString(payload.model) ?? setting.model;
    if ("service_tier" in payload) setting.tier = tierOf(payload);
  } else if (event === "thread_settings_applied") setting.tier = tierOf(asObject(payload.thread_settings));
  else if (type === "session_meta" && !wasInherited) {
    setting.provider = asString(payload.model_provider) ?? setting.provider;
    setting.branch = asString(asObject(payload.git).branch) ?? setting.branch;
  }
  return undefined;
}

/** The fields are named, because V8 gives each spread that is then extended a shape of its own, which lingers. */
export function callAt({ setting }: Billing, time: number | undefined, usage?: Usage): ModelCall {
  const { model, provider, tier, branch } = setting;
  return { model, provider, tier, branch, time, usage };
}

function tierOf({ service_tier: tier }: JsonObject): string | undefined {
  return tier === "default" || tier === "auto" ? undefined : asString(tier);
}
