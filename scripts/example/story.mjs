// The bundled example: a made-up morning spent on a pricing bug, with the kinds of waste that real sessions have.
import {
  BUILT_IN_TOOLS,
  DESIGN_TOOLS,
  INSTRUCTIONS,
  METRICS_TOOLS,
  SKILLS,
  SYSTEM,
  TRACKER_TOOLS,
} from "./harness.mjs";
import * as outputs from "./outputs.mjs";
import { TranscriptWriter } from "./transcript.mjs";

const SESSION_ID = "e8a3c1d0-5b7f-4c26-9d14-0a6e2f9b7c35";
export const PROJECT = "/home/dev/parcel-api";
const AGENT_ID = "a41f7c9e2";
const TOOLS = [...BUILT_IN_TOOLS, ...TRACKER_TOOLS, ...DESIGN_TOOLS];
const OLD_ROUNDING = "(Math.floor(grams / tariff.stepGrams) + 1) * tariff.stepGrams";
const NEW_ROUNDING = "Math.ceil(grams / tariff.stepGrams) * tariff.stepGrams";

const bash = (command, output, outcome) => ["Bash", { command }, output, outcome];
const read = (path, text) => ["Read", { file_path: `${PROJECT}/${path}` }, outputs.numbered(text)];
const edit = (path, old_string, new_string) => [
  "Edit",
  { file_path: `${PROJECT}/${path}`, old_string, new_string },
  `${path} has been updated.`,
];
const write = (path, content) => ["Write", { file_path: `${PROJECT}/${path}`, content }, `${path} has been written.`];
const runTests = (failures) =>
  bash("npx vitest run --reporter=verbose", outputs.testRun(failures), { failed: failures > 0 });
const readRates = read("src/pricing/rate-table.ts", outputs.RATE_TABLE);
const readCarrier = (name) => read(`src/carriers/${name}.ts`, outputs.carrierSource(name));

function addStandingText(session) {
  session.inject("instructions", INSTRUCTIONS);
  session.inject("skill_listing", SKILLS);
  session.inject("hook_success", "Branch fix/weight-steps, clean. Release 3.8 is cut on Friday.", {
    hookEvent: "SessionStart",
  });
}

function findTheBug(session) {
  session.shape(SYSTEM, TOOLS);
  session.prompt("Customers say that a parcel of exactly 2 kg is quoted more than the carrier invoices. Find out why.");
  addStandingText(session);
  session.reply({
    think: "An overcharge at a round weight smells of a boundary error. I should see the pricing code before I guess.",
    say: "I'll start with how the billable weight is worked out.",
    calls: [
      ["Grep", { pattern: "billableGrams" }, outputs.callers],
      bash("ls src/pricing", "quote.ts\nrate-table.ts\nsurcharges.ts\nweight.ts"),
    ],
  });
  session.call(...read("src/pricing/weight.ts", outputs.WEIGHT_SOURCE));
  session.call(...readRates);
  session.call(...readCarrier("northline"));
  session.reply({ say: "The tests may show it already.", calls: [runTests(4)] });
  session.reply({
    think: "All four failures are parcels exactly on a step, each one step too dear. Does production agree?",
    calls: [bash("tail -n 240 logs/quote-service.log", outputs.serviceLog(240))],
  });
  session.call(...bash("git log -60 --date=iso", outputs.gitLog(60)));
  session.call(
    ...bash(
      "git log -1 --format=%s -S'Math.floor' -- src/pricing/weight.ts",
      "Simplify rounding to weight steps (PAR-389)",
    ),
  );
  session.reply({
    say: "**The cause is in `src/pricing/weight.ts:10`.** It rounds down and then adds a step, so a parcel that lies exactly on a step pays for one more: 2,000 g is billed as 2,500 g. It came in with PAR-389, and the service log shows it on six orders last night.",
  });
}

function fixIt(session) {
  session.pause(95);
  session.prompt("请修复它，并看看工单系统里有多少相关投诉。");
  session.reply({ say: "先修复取整，再查工单。", calls: [edit("src/pricing/weight.ts", OLD_ROUNDING, NEW_ROUNDING)] });
  session.call("mcp__tracker__search_issues", { query: "state:open", limit: "40" }, outputs.trackerIssues(40));
  session.call(...runTests(1));
  session.reply({ think: "One failure is left, so one tariff may have a wrong step size.", calls: [readRates] });
  session.call(
    ...edit(
      "src/pricing/rate-table.ts",
      "stepGrams: 1000,\n    stepCents: 120,",
      "stepGrams: 500,\n    stepCents: 120,",
    ),
  );
  session.inject(
    "todo_reminder",
    "Open tasks: rerun the tests; count the complaints; tell support which orders to refund.",
  );
  session.call(...runTests(0));
  session.reply({
    say: "已修复，288 个测试全部通过。除了取整，Northline 有一档的重量步长也写错了。40 个未关闭的工单里有 20 个是这个问题。",
  });
}

function auditCarriers(session, files) {
  session.pause(22 * 60);
  const rewind = session.checkpoint();
  session.prompt("Could the units package be rounding as well? Check which version we have.");
  session.call(...bash("npm ls @parcel/units-core", "parcel-api@3.7.2\n└── (empty)", { failed: true }));
  session.reply({ say: "It is not a direct dependency. I can look through the lock file." });
  rewind();
  session.prompt("Check whether any carrier client, or any dependency, rounds weights on its own.");
  const task = "List every place in src/carriers that rounds a weight or a price, with file and line.";
  const report =
    "No client rounds a weight: all call billableGrams. src/carriers/kestrel.ts:41 rounds a fuel surcharge half up, as its tariff says.";
  const agentRows = [];
  const agent = new TranscriptWriter({
    write: (row) => agentRows.push(row),
    sessionId: SESSION_ID,
    cwd: PROJECT,
    agentId: AGENT_ID,
    model: "claude-haiku-4-5",
    time: session.time + 3000,
  });
  agent.shape("You search a repository and report what you find. You change nothing.", BUILT_IN_TOOLS.slice(0, 2));
  agent.prompt(task);
  for (const name of ["bluefox", "kestrel", "harbor", "lantern", "swiftsea"]) agent.call(...readCarrier(name));
  agent.reply({ say: report });
  const toolUseId = session.call("Agent", { description: "Audit rounding in carriers", prompt: task }, report);
  const agentFile = `${SESSION_ID}/subagents/agent-${AGENT_ID}`;
  files[`${agentFile}.jsonl`] = agentRows;
  files[`${agentFile}.meta.json`] = [{ agentType: "Explore", description: "Audit rounding in carriers", toolUseId }];
  session.call(...read("package-lock.json", outputs.lockFile(130)));
  session.call(...readCarrier("kestrel"));
  session.call(...readRates);
  session.call(...bash("grep -rn 'Math.round' node_modules/@parcel --include='*.js' | wc -l", "0"));
  session.reply({ say: "Nothing else rounds a weight. Kestrel rounds its fuel surcharge, which its tariff requires." });
}

function refundCustomers(session) {
  session.pause(140);
  session.prompt("Write a script that lists the overcharged orders, so that support can refund them.");
  session.call(
    ...bash(
      "psql -c '\\d orders'",
      "id | text\ncarrier | text\ngrams | integer\nquoted_cents | integer\ninvoiced_cents | integer\nbooked_at | timestamptz",
    ),
  );
  session.compact(
    "This conversation continues an earlier one.\n\nGoal: parcels exactly on a weight step were quoted one step too much.\n\nDone: src/pricing/weight.ts now rounds up with Math.ceil (the fault came in with PAR-389); one Northline step size in src/pricing/rate-table.ts was corrected; all 288 tests pass; no carrier client or dependency rounds weights.\n\nOpen: a script that lists the overcharged orders, from the orders table (quoted_cents, invoiced_cents, booked_at). 20 open issues in the tracker are about this fault.",
  );
  addStandingText(session);
  for (const name of ["kestrel", "northline"]) {
    session.inject(
      "file",
      `Read before the summary, src/carriers/${name}.ts:\n${outputs.numbered(outputs.carrierSource(name))}`,
    );
  }
  const query =
    "SELECT id, carrier, grams, quoted_cents - invoiced_cents AS refund_cents\n  FROM orders WHERE booked_at >= $1 AND quoted_cents > invoiced_cents";
  session.reply({
    think: "The invoiced amount is stored, so the refund is a difference and needs no repricing.",
    calls: [
      write(
        "scripts/overcharged.ts",
        `import { db } from "../src/db.ts";\nimport { toCsv } from "../src/csv.ts";\n\nconst since = process.argv[2];\nconst { rows } = await db.query(\`${query}\`, [since]);\nprocess.stdout.write(toCsv(rows));\n`,
      ),
    ],
  });
  session.call(
    ...bash("node scripts/overcharged.ts", "Exit code 1\nerror: could not determine data type of parameter $1", {
      failed: true,
    }),
  );
  session.call(...edit("scripts/overcharged.ts", "process.argv[2];", 'process.argv[2] ?? "2026-10-25";'));
  session.call(...bash("node scripts/overcharged.ts", outputs.refundRows));
  session.call(...readRates);
  session.reply({
    say: `The script lists 60 orders since 25 October, each with the amount to refund.\n\n${outputs.refundTable}`,
  });
}

function review(session) {
  session.pause(70);
  session.switchTo("claude-opus-4-5");
  session.prompt(
    `Review the whole change as if someone else had written it, then commit. Finance sent these:\n\n${outputs.pastedInvoice}`,
  );
  session.call(
    ...bash(
      "git diff --stat",
      " scripts/overcharged.ts    | 7 +++++++\n src/pricing/rate-table.ts | 2 +-\n src/pricing/weight.ts     | 2 +-",
    ),
  );
  session.call(...read("src/pricing/weight.ts", outputs.WEIGHT_SOURCE.replace(OLD_ROUNDING, NEW_ROUNDING)));
  session.reply({
    think: `${outputs.tariffByTariff}\nRounding up gives zero for an empty envelope with no dimensions, where the old code gave one step. Carriers bill at least one step.`,
    say: "One regression: a parcel of 0 g would now be free.",
    calls: [
      edit(
        "src/pricing/weight.ts",
        NEW_ROUNDING,
        "Math.max(1, Math.ceil(grams / tariff.stepGrams)) * tariff.stepGrams",
      ),
    ],
  });
  session.call(...write("test/pricing/weight.test.ts", outputs.boundaryTests));
  session.call(...runTests(0));
  session.shape(SYSTEM, [...TOOLS, ...METRICS_TOOLS]);
  session.call(...bash("tail -n 200 logs/quote-service.log", outputs.serviceLog(200)));
  session.call("mcp__tracker__search_issues", { query: "label:pricing" }, outputs.trackerIssues(24));
  session.call(
    ...bash(
      "git add -A && git commit -m 'Bill a parcel on a weight step for that step (PAR-431)'",
      "[fix/weight-steps 5c0d9e1] 4 files changed, 12 insertions(+), 2 deletions(-)",
    ),
  );
  session.reply({
    say: "Committed as 5c0d9e1. The review found one regression, which is fixed and tested: a parcel of 0 g is billed one step again.",
  });
}

/** The example's files, by their path inside the project's folder of transcripts: each a list of rows. */
export function exampleFiles() {
  const rows = [];
  const files = { [`${SESSION_ID}.jsonl`]: rows };
  const session = new TranscriptWriter({ write: (row) => rows.push(row), sessionId: SESSION_ID, cwd: PROJECT });
  for (const act of [findTheBug, fixIt, auditCarriers, refundCustomers, review]) act(session, files);
  rows.push({ type: "ai-title", aiTitle: "Fix the overcharge on parcels exactly on a weight step" });
  return files;
}
