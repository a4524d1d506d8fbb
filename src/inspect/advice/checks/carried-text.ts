// Checks for text that request after request carries: instructions, opening prompts and reasoning.

import { tr } from "../../../core/base/language.ts";
import { type Item, textOf } from "../../../hosts/api/timeline.ts";
import { HOSTS } from "../../../hosts/list.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { formatShare, formatTokens } from "../../../sessions/ledger/format.ts";
import { type Check, type Culprit, carriedTokens, groupsOf, largestOf, openItems, sizeOf, times } from "../check.ts";
import { isOwnInjection, OWN_NAME } from "../own.ts";

/** An instruction file of about 200 lines. */
const HEAVY_TOKENS = 2500;
/** Small injections are heavy too if they add up to this share of the input. */
const HEAVY_SHARE = 0.05;
const MIN_TOTAL_TOKENS = 1000;
const INSTRUCTION_STEMS = HOSTS.map(({ instructionFile }) => instructionFile.replace(/\.md$/, ""));
const INSTRUCTION_FILE = new RegExp(String.raw`[^\s(]*(?:${INSTRUCTION_STEMS.join("|")})(?:\.\w+)?\.md`, "g");

type Sort = "own" | "hook" | "skills" | "instructions";

/** Only what the user can change. A summary or a notice of the host's is not theirs to trim. */
function sortOf(item: Item): Sort | undefined {
  // A list of skills may open with ctxkit's, which does not make the list ctxkit's.
  if (/skill|agent_listing/i.test(item.label)) return "skills";
  if (isOwnInjection(item)) return "own";
  if (/hook/i.test(item.label)) return "hook";
  return /^(?:agents_md\.|agent-|mcp_)?instructions|nested_memory|context_prefix/.test(item.label)
    ? "instructions"
    : undefined;
}

const REMEDIES: Record<Sort, [string, string]> = {
  own: [
    'This is ctxkit\'s own text. Lower its budgets under "memory" in its config, or retire memories that no longer help.',
    '这是 ctxkit 自己注入的文本。可在其配置的 "memory" 中调低预算，或停用不再有用的记忆。',
  ],
  hook: ["Have the hook print less, or only when it has news.", "让该钩子少输出一些，或只在有新情况时输出。"],
  skills: [
    "Switch off the skills and agents that you do not use. `ctxkit advise`, with no session named, prices the fixed part by owner.",
    "关闭不用的技能和子代理。不指定会话运行 `ctxkit advise`，可按归属查看固定部分的费用。",
  ],
  instructions: [
    "Trim it to what every task needs, and move the rest to files or skills that are read on demand.",
    "只保留每个任务都需要的内容，其余移到按需读取的文件或技能中。",
  ],
};

function culpritOf(source: string, { item }: Culprit): string {
  const files = sortOf(item) === "instructions" ? textOf(item)?.match(INSTRUCTION_FILE) : undefined;
  return files?.[0] ? `${source} (${files[0]})` : source;
}

export const standingText: Check = {
  kind: "standingText",
  name: () => tr("instructions, skills and hooks", "指令、技能和钩子"),
  hint: "This text is sent with every request; the user can trim it.",
  hasData: (survey) => openItems(survey, "injected").length > 0,
  find(survey) {
    const inputTokens = sumOf(survey.conversations, ({ meter }) => meter.whole().tokens);
    const isHeavy = (charges: readonly Culprit[]): boolean =>
      sizeOf(largestOf(charges)) >= HEAVY_TOKENS ||
      (sumOf(charges, sizeOf) >= MIN_TOTAL_TOKENS * survey.sessions.length &&
        sumOf(charges, carriedTokens) >= HEAVY_SHARE * inputTokens);
    // Every session opens with the host's lists, so the newest shows whether one has been trimmed since.
    const wasTrimmed = (label: string, charges: readonly Culprit[]): boolean =>
      label.includes("listing") &&
      !charges.some((each) => each.conversation === survey.sessions[0] && sizeOf(each) >= MIN_TOTAL_TOKENS);
    return groupsOf(openItems(survey, "injected"), ({ item }) =>
      sortOf(item) === "own" ? OWN_NAME : sortOf(item) && item.label,
    )
      .filter(([key, charges]) => isHeavy(charges) && !wasTrimmed(key, charges))
      .map(([key, charges]) => {
        const largest = largestOf(charges);
        const size = formatTokens(sizeOf(largest));
        return {
          key,
          culprit: culpritOf(key, largest),
          title: tr(
            `Injected ${times(charges.length)}, at up to ${size} tokens, and sent with every request after that.`,
            `注入了 ${charges.length} 次，最大 ${size} token，此后每次请求都会携带。`,
          ),
          remedy: tr(...REMEDIES[sortOf(largest.item) as Sort]),
          charges,
        };
      });
  },
};

const OPENER_CHARACTERS = 1500;
const MIN_SESSIONS = 3;

function openingOf({ item }: Culprit): string | undefined {
  const start = textOf(item)?.slice(0, OPENER_CHARACTERS);
  return start?.length === OPENER_CHARACTERS ? start : undefined;
}

export const repeatedOpener: Check = {
  kind: "repeatedOpener",
  name: () => tr("the same long opening prompt", "相同的长篇开场提问"),
  hint: "The user opens many sessions with this text.",
  hasData: ({ sessions }) => sessions.length >= MIN_SESSIONS,
  find({ sessions }) {
    // A fork starts with its parent's prompt, which nobody typed twice.
    const prompts = sessions.flatMap((conversation) => {
      const item = conversation.timeline.items.find(({ category }) => category === "user");
      return item && !item.earlier ? { conversation, item } : [];
    });
    return groupsOf(prompts, openingOf)
      .filter(([, charges]) => charges.length >= MIN_SESSIONS)
      .map(([key, charges]) => ({
        key,
        culprit: (charges[0] as Culprit).item.preview,
        title: tr(
          `The same long text opens ${charges.length} sessions.`,
          `${charges.length} 个会话都以同一段长文本开头。`,
        ),
        remedy: tr(
          "Store it once with `ctxkit memory import`, so that a prompt brings back only the part that it needs.",
          "用 `ctxkit memory import` 保存一次，之后每次提问只召回需要的部分。",
        ),
        charges,
      }));
  },
};

const HEAVY_REASONING_SHARE = 0.4;

export const reasoning: Check = {
  kind: "reasoning",
  name: () => tr("reasoning", "思考内容"),
  hint: "Earlier reasoning fills much of the context; the user can lower the effort.",
  find(survey) {
    const charges = openItems(survey, "reasoning");
    const share = sumOf(charges, carriedTokens) / sumOf(survey.conversations, ({ meter }) => meter.whole().tokens);
    if (!(share > HEAVY_REASONING_SHARE)) return [];
    const percent = formatShare(share, 1);
    return [
      {
        key: "reasoning",
        culprit: charges[0]?.conversation.timeline.requests.at(-1)?.model ?? "",
        title: tr(
          `The model's earlier reasoning is ${percent} of all input.`,
          `模型之前的思考内容占全部输入的 ${percent}。`,
        ),
        remedy: tr("Lower the reasoning effort for routine work.", "处理常规工作时调低思考强度。"),
        charges,
      },
    ];
  },
};
