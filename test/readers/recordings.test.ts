import { describeReader } from "./suite.ts";

describeReader("claude-code");
describeReader("codex");
describeReader("dsh");
