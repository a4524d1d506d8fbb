import { expect, test } from "vitest";
import { formatCost } from "../../src/sessions/ledger/format.ts";
import { needsHosts, openHost, say, shell } from "../rig/index.mjs";

test.runIf(needsHosts())("Claude Code's terminal shows the status line, with inspect's cost", async () => {
  const host = await openHost("claude-code", { model: "sonnet" });
  const { user, env } = host;
  user.out(["setup", "claude-code", "--only", "inspect", "--status-line", "--yes"], { env });
  const { stdout } = await host.newSession().run("Go on.", [shell("echo one"), say("All counted.")], {
    async inTerminal({ type, waitFor }) {
      await waitFor("context 0% · $0.00");
      await type("Go on.");
      await waitFor("All counted.");
      const cost = formatCost(user.json(["inspect"]).usage.total).replace(/[$.]/g, "\\$&");
      await waitFor(new RegExp(`context 1% \\(1\\d(\\.\\d)?k/1M\\) · ${cost} · cache warm until \\d\\d:\\d\\d`));
    },
  });
  expect(stdout).not.toContain("ctxkit: ");
});
