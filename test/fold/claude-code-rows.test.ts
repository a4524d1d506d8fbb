import { expect, test } from "vitest";
import { shortFormOf } from "../../src/app/claude-code-mod/notices.ts";
import { foldConversation } from "../../src/fold/fold.ts";
import { asReminder, asTypedDuringTurn } from "../../src/hosts/claude-code/fold/attachments.ts";
import type { Row } from "../../src/hosts/claude-code/fold/mod-api.ts";
import { readRows } from "../../src/hosts/claude-code/fold/read-rows.ts";
import { writeRows } from "../../src/hosts/claude-code/fold/write-rows.ts";
import { sentFrom } from "./support.mjs";

/** A stored row, with the reminders that the host sends after it. */
type Stored = Row & { reminders?: string[] };

function folded(rows: readonly Stored[]): Stored[] {
  const stored = rows.map((row, at) => ({ ...row, handle: String(at) }));
  const live = readRows(stored, sentFrom(stored));
  const fold = foldConversation(live.entries, { projectRoot: "/project" });
  if (!fold) return stored;
  const written = writeRows(fold, live);
  expect(written.filter((row) => typeof row === "string" && stored[Number(row)]?.toolResults?.length)).toEqual([]);
  return written.map((row) => (typeof row === "string" ? (stored[Number(row)] as Stored) : row));
}

/** Makes turns of a conversation, and lists the texts in them that a fold must keep. */
function newAuthor(seed: number) {
  let state = seed * 7919;
  let serial = 0;
  const below = (limit: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const lasting = { prompts: [] as string[], guidance: [] as string[] };
  const noted = (list: string[], text: string): string => {
    list.push(`${text} number ${++serial} here.`);
    return list.at(-1) as string;
  };
  const reminders = (): string[] => [
    ...(below(5) === 0 ? [asReminder(noted(lasting.guidance, "Stop hook additional context: rule"))] : []),
    ...(below(7) === 0 ? [asReminder(noted(lasting.guidance, "Contents of /project/CLAUDE.md:\nrule"))] : []),
  ];
  const step = (): Stored[] => {
    const ids = Array.from({ length: 1 + below(3) }, () => `call${++serial}`);
    const toolUses = ids.map((id) => ({ tool_use_id: id, tool: "Bash", input: { command: `echo ${id}` } }));
    const toolResults = ids.map((id) => ({ tool_use_id: id, text: "loan ".repeat(below(1500)), isError: !below(6) }));
    const typed = below(6) === 0 ? [asTypedDuringTurn(noted(lasting.prompts, "Aside"))] : [];
    return [
      { role: "assistant", text: below(2) ? "Looking." : "", toolUses },
      { role: "user", text: "", toolUses: [], toolResults, reminders: [...typed, ...reminders()] },
    ];
  };
  const turn = (): Stored[] => [
    { role: "user", text: noted(lasting.prompts, "Prompt"), toolUses: [], reminders: reminders() },
    ...Array.from({ length: below(6) }, step).flat(),
    { role: "assistant", text: "Done.", toolUses: [] },
  ];
  return { turn, lasting };
}

test.each(Array.from({ length: 40 }, (_, at) => at + 1))("folds keep prompts, guidance and pairs (seed %i)", (seed) => {
  const { turn, lasting } = newAuthor(seed);
  let rows: Stored[] = [];
  for (let round = 0; round < 3; round++) {
    rows = folded([...rows, ...Array.from({ length: 5 }, turn).flat()]);
    const blocks = sentFrom(rows).flatMap(({ content }) => content);
    const text = blocks.map((block) => block.text ?? "").join("\n");
    expect(text.match(/(?:Prompt|Aside) number \d+ here\./g)).toEqual(lasting.prompts);
    expect(lasting.guidance.filter((each) => text.split(each).length !== 2)).toEqual([]);
    expect(blocks.flatMap((block) => block.tool_use_id ?? [])).toEqual(blocks.flatMap((block) => block.id ?? []));
  }
  expect(rows.filter(({ text }) => text.startsWith("<ctxkit-fold>"))).toHaveLength(1);
});

const typed = (text: string): Stored => ({ role: "user", text, toolUses: [] });
const replied = (text: string): Stored => ({ role: "assistant", text, toolUses: [] });
const command = (name: string, args = ""): Stored =>
  typed(`<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`);
const LONG_WORK = [replied("Looking."), typed("Go on."), replied("loan 4 is late ".repeat(3000))];

test("a record leaves out the fold's own commands, and keeps the user's", () => {
  const output = typed("<local-command-stdout>Compacted</local-command-stdout>");
  const commands = [command("fold"), command("compact", "ctxkit fold"), output, command("goal", "no late fees")];
  const shown = folded([typed("Count."), replied("Counted."), ...commands, ...LONG_WORK]);
  expect(shown.flatMap(({ text }) => text.match(/<(?:command-name|local-command-stdout)>[^<]*/g) ?? [])).toEqual([
    "<command-name>/goal",
  ]);
});

test("commands and interruptions neither age a prompt's image nor take it", () => {
  const interrupted = [typed("Match this."), typed("[Request interrupted by user]"), typed("In blue.")];
  const rows = [
    typed("Count."),
    replied("Counted."),
    ...interrupted,
    ...LONG_WORK.slice(2),
    command("cost"),
    command("model"),
  ];
  const sent = sentFrom(rows);
  const message = sent.find(({ content }) => content.some(({ text }) => text === "Match this."));
  message?.content.unshift({ type: "image", source: { media_type: "image/png", data: "AAAA" } });
  const fold = foldConversation(readRows(rows, sent).entries, { projectRoot: "/project" });
  expect(fold?.kept).toMatchObject(interrupted.map(({ text }) => ({ text })));
});

test("the terminal shows a rebuilt attachment as one line, and a prompt from within a turn as it was typed", () => {
  const skill = asReminder("Base directory for this skill: /skills/audit");
  expect([skill, `${skill}\n${asTypedDuringTurn("Stop.")}`, "Count."].map((text) => shortFormOf(text, "en"))).toEqual([
    expect.stringMatching(/^\[.*Ctrl\+O.*\]$/),
    "Stop.",
    undefined,
  ]);
});
