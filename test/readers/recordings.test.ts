import { describeReader } from "./suite.ts";

describeReader("claude-code");
describeReader("codex", { lacks: { failures: "in code mode the script succeeds, whatever its commands did" } });
describeReader("dsh");
