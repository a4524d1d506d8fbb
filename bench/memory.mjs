// The prompt hook against a store of made-up prompts, at two sizes. Word frequencies follow Zipf's law.
import { newUser } from "../test/support/user.mjs";
import { bareNode, milliseconds, ratio, report } from "./support.mjs";

const WORDS =
  "test build invoice deploy cache parser refund queue login export schema retry tenant upload 接口 测试 订单 部署".split(
    " ",
  );
const VOCABULARY = 20_000;
const FACT = "The ledger exporter writes each invoice to the cold bucket, because the audit needs seven years.";
const QUESTION = "Where does the ledger exporter write invoices? 订单导出的测试在哪里？";

function promptsFile(count) {
  let state = 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const word = () => {
    const rank = Math.floor(VOCABULARY ** random()) - 1;
    return WORDS[rank] ?? `w${rank.toString(36)}`;
  };
  const line = (n) => ({
    text: n === 0 ? FACT : `Look at ${Array.from({ length: 14 }, word).join(" ")}`,
    session: `s${n >> 5}`,
  });
  return Array.from({ length: count }, (_, n) => JSON.stringify(line(n))).join("\n");
}

async function measure(count, target) {
  const user = newUser();
  const file = user.write("prompts.jsonl", promptsFile(count));
  const importMs = await milliseconds(() => user.out(["memory", "import", file]));
  const timesNode = async (rounds, work) =>
    `${(await ratio(rounds, work, () => bareNode(user))).toFixed(2)} × \`node -e 0\``;
  const ask = (round) => {
    const { additionalContext } = user.hook("UserPromptSubmit", { session_id: `n${round}`, prompt: QUESTION });
    if (!additionalContext?.includes("cold bucket")) throw new Error("The hook did not recall the fact.");
  };
  const size = `${count.toLocaleString("en")} sources`;
  report(`Prompt hook, ${size}`, await timesNode(21, ask), target);
  report(
    `\`memory recall --budget 8000\`, ${size}`,
    await timesNode(5, () => user.out(["memory", "recall", "--budget", "8000", QUESTION])),
  );
  return importMs;
}

export async function run() {
  const smallMs = await measure(10_000, "2.3");
  const largeMs = await measure(100_000, "3");
  report("`memory import`, ten times the sources", `${(largeMs / smallMs).toFixed(1)} × the time`);
}
