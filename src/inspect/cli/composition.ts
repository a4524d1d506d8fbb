// The top of a report: the headline, the stacked bar and its legend.
import stringWidth from "fast-string-width";
import { tr } from "../../core/base/language.ts";
import { padToWidth } from "../../core/text/table.ts";
import { CATEGORIES, type Category } from "../../hosts/api/categories.ts";
import { apportion } from "../../sessions/ledger/apportion.ts";
import { basisOfCategory } from "../../sessions/ledger/contents.ts";
import { formatMark, formatShare, formatTokens } from "../../sessions/ledger/format.ts";
import type { RequestDetail, RequestView } from "../../sessions/ledger/views.ts";
import type { Screen } from "./screen.ts";
import { categoryName } from "./words.ts";

const NAME_CELLS = 16;
const LEGEND_CELLS = 30;
const LEGEND_GAP = "    ";
/** With fewer cells than this, a bar drawn against the window could not be read, so it takes the whole width. */
const MIN_BAR_CELLS = 12;

export function renderComposition(screen: Screen, detail: RequestDetail): string[] {
  return [...headline(screen, detail.request), bar(screen, detail.request), "", ...legend(screen, detail)];
}

function headline(screen: Screen, request: RequestView): string[] {
  const { inputTokens, windowTokens, basis } = request;
  const assumed = request.isWindowAssumed ? tr(", window assumed", "，窗口为假定值") : "";
  const used = formatTokens(inputTokens, basis);
  const size = windowTokens
    ? tr(
        `${used} of ${formatTokens(windowTokens)} tokens (${formatShare(inputTokens, windowTokens)}${assumed})`,
        `${used} / ${formatTokens(windowTokens)} token（${formatShare(inputTokens, windowTokens)}${assumed}）`,
      )
    : tr(`${used} tokens (window unknown)`, `${used} token（窗口大小未知）`);
  const measured = `${Math.round(request.measuredShare * 100)}%`;
  const note = `${formatMark(request)} · ${tr(`${measured} measured`, `实测 ${measured}`)}`;
  const room = screen.width - stringWidth(size) - stringWidth(note);
  if (room > 1) return [screen.bold(size) + " ".repeat(room) + screen.dim(note)];
  return [...screen.wrap(size).map((line) => screen.bold(line)), screen.dim(note)];
}

function bar(screen: Screen, { categories, inputTokens, windowTokens }: RequestView): string {
  const share = windowTokens ? inputTokens / windowTokens : 1;
  const filled = screen.width * share < MIN_BAR_CELLS || share > 1 ? screen.width : Math.round(screen.width * share);
  const cells = apportion(
    filled,
    CATEGORIES.map((category) => categories[category]),
  );
  const used = CATEGORIES.map((category, at) => screen.swatch(category, cells[at]));
  return used.join("") + screen.dim("·".repeat(screen.width - filled));
}

function legend(screen: Screen, { request, items }: RequestDetail): string[] {
  const entryFor = (category: Category): string => {
    const tokens = request.categories[category];
    const size = formatTokens(tokens, basisOfCategory(items, category));
    const share = screen.dim(formatShare(tokens, request.inputTokens).padStart(5));
    return `${screen.key(category)} ${padToWidth(categoryName(category), NAME_CELLS)}${padToWidth(size, 7, "right")}${share}`;
  };
  const entries = CATEGORIES.filter((category) => request.categories[category] > 0).map(entryFor);
  const columns = Math.max(1, Math.floor((screen.width + LEGEND_GAP.length) / (LEGEND_CELLS + LEGEND_GAP.length)));
  const rows = Math.ceil(entries.length / columns);
  return Array.from({ length: rows }, (_, row) => entries.filter((_entry, at) => at % rows === row).join(LEGEND_GAP));
}

/** Why a part is unrecorded, and what would keep it. */
export function renderGaps(screen: Screen, { items }: RequestDetail): string[] {
  return items
    .filter((item) => item.category === "unrecorded" && item.tokens > 0)
    .flatMap((item) => {
      const size = `${categoryName("unrecorded")} ${formatTokens(item.tokens, item.basis)}`;
      return screen
        .wrap(`${size}${tr(": ", "：")}${item.preview}${tr(" ", "")}${item.remedy ?? ""}`)
        .map((line) => screen.dim(line));
    });
}
