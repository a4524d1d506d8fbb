import type { JSX } from "preact";
import { tokens, usd } from "../format.ts";
import { counted, tr } from "../language.ts";
import { Icon } from "../parts/icon.tsx";
import { Paged } from "../parts/paged.tsx";
import { Empty } from "../parts/states.tsx";
import { usePanel, useUpdate } from "../state/panel.ts";
import { NOTHING_CHOSEN } from "../state/selection.ts";

export function Subagents(): JSX.Element {
  const { select } = usePanel();
  const { subagents } = useUpdate().summary;
  if (subagents.length === 0) return <Empty>{tr("No subagent has been started.", "还没有启动过子代理。")}</Empty>;
  return (
    <Paged rows={subagents}>
      {({ id, label, usage, peakInputTokens }) => (
        <button
          key={id}
          type="button"
          class="row"
          onClick={() => select({ ...NOTHING_CHOSEN, agent: id, tab: undefined })}
        >
          <span class="caption">
            <b>{label || id}</b>
          </span>
          <span class="figure">{usd(usage.costUsd)}</span>
          <Icon name="next" />
          <span class="second-line facts">
            <span>{counted(usage.requests, "request", "次请求")}</span>
            <span>{tr(`${tokens(usage.inputTokens)} input`, `输入 ${tokens(usage.inputTokens)}`)}</span>
            <span>{tr(`peak ${tokens(peakInputTokens)}`, `峰值 ${tokens(peakInputTokens)}`)}</span>
          </span>
        </button>
      )}
    </Paged>
  );
}
