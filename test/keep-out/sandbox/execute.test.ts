import { readFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { beforeAll, describe, expect, test } from "vitest";
import { refIn } from "../../support/mcp.mjs";
import { needsProgram } from "../../support/needs.mjs";
import { newUser } from "../../support/user.mjs";
import { canConfine, serverFor } from "./support.ts";

const user = newUser();
const hasPython = needsProgram("python3");
const GBK = Buffer.from("b1e0d2ebcaa7b0dc", "hex");
let server: Awaited<ReturnType<typeof serverFor>>;

beforeAll(async () => {
  server = await serverFor(user);
});

test("the three definitions together take at most 400 tokens", async () => {
  const tools = (await server.client.listTools()).tools.filter(({ name }) => name.includes("execute"));
  expect(tools.map(({ name }) => name)).toEqual(["ctx_execute", "ctx_execute_file", "ctx_batch_execute"]);
  expect(encode(JSON.stringify(tools)).length).toBeLessThanOrEqual(400);
});

describe.runIf(canConfine)("languages", () => {
  test.each([
    [
      "a static import beside require",
      'import { sep } from "node:path"; console.log(require("node:path").sep === sep)',
      "true",
    ],
    ["top-level await in sloppy code", "total = await Promise.resolve(42); console.log(total); return", "42"],
    ["the project's own modules", 'console.log(require("./a.cjs"), (await import("./b.mjs")).default)', "1 2"],
    ["a forked child", 'require("node:child_process").fork("./child.cjs")', "forked"],
  ])("JavaScript runs %s", async (_, code, printed) => {
    user.write("a.cjs", "module.exports = 1");
    user.write("b.mjs", "export default 2");
    user.write("child.cjs", 'console.log("forked")');
    expect(await server.run("javascript", code)).toMatchObject({ text: printed, failed: false });
  });

  test("TypeScript runs, and imports the project's TypeScript", async () => {
    user.write("src/rate.ts", 'import { base } from "./base";\nexport const rate: number = base + 1;');
    user.write("src/base.ts", "export const base: number = 40;");
    const code = 'import { rate } from "./src/rate.js";\nenum Step { One = 1 }\nconsole.log(rate + Step.One);';
    expect((await server.run("typescript", code)).text).toBe("42");
  });

  test("a TypeScript syntax error names its place", async () => {
    expect(await server.run("ts", "\nconst a: = 1")).toMatchObject({
      failed: true,
      text: expect.stringContaining("(2:"),
    });
  });

  test.runIf(hasPython)("Python imports from the project, awaits, and shows only its own frames", async () => {
    user.write("rates.py", "CHF = 7");
    const { text, failed } = await server.run(
      "python",
      "import asyncio, rates\nawait asyncio.sleep(0)\nprint(rates.CHF)\n1 / 0",
    );
    expect(failed).toBe(true);
    expect(text).toMatch(/^Exit code: 1\n7\n\[stderr\]\nTraceback.*\n {2}File "<script>", line 4.*\n {4}1 \/ 0/);
  });

  test("code with Windows line ends, or longer than an argument may be, runs", async () => {
    expect((await server.shell(`# ${"x".repeat(300_000)}\r\necho one\r\necho two\r\n`)).text).toBe("one\ntwo");
  });

  test("a language that is not offered gets advice", async () => {
    expect(await server.run("ruby", "puts 1")).toMatchObject({
      failed: true,
      text: expect.stringContaining("from shell"),
    });
  });

  test("sloppy types and the unadvertised cwd are accepted", async () => {
    user.write("sub dir/here.txt", "");
    expect((await server.run("Bash", "ls", { cwd: "sub dir", timeout: "30000", background: "false" })).text).toBe(
      "here.txt",
    );
    expect((await server.shell("ls", { cwd: "nowhere" })).text).toContain("is not a folder");
  });
});

describe.runIf(canConfine)("output", () => {
  test.each([
    ["echo building; echo fatal >&2; exit 1", "Exit code: 1\nbuilding\n[stderr]\nfatal", true],
    ["echo done; echo deprecated > /dev/stderr", "done\n[stderr]\ndeprecated", false],
    ["exit 3", "Exit code: 3", true],
    ["cat", "(no output)", false],
    ["printf '\\033[31mred\\033[0m'", "red", false],
    ["printf '\\261\\340\\322\\353\\312\\247\\260\\334'", "编译失败", false],
  ])("%s is reported in full", async (code, text, failed) => {
    expect(await server.shell(code)).toMatchObject({ text, failed });
  });

  test("long output is short, stderr survives beside it, and each run's original stays", async () => {
    const first = await server.shell("seq 1 20000; echo fatal >&2");
    const second = await server.shell("seq 20001 40000");
    expect(first.text.length).toBeLessThan(8000);
    expect(first.text).toContain("[stderr]\nfatal");
    expect(user.out(["retrieve", refIn(first.text), "--lines", "12345-12345"])).toContain("12345");
    expect(user.out(["retrieve", refIn(second.text), "--lines", "12345-12345"])).toContain("32345");
  });

  test("output too long to analyse shows both ends, and comes back exactly", async () => {
    const { text, failed } = await server.shell("seq 1 1000000 | tee all.txt");
    expect(failed).toBe(false);
    expect(text).toMatch(/^1\n2\n[\s\S]*\n1000000\n\[ctxkit: 1000000 lines/);
    expect(user.out(["retrieve", refIn(text)]) === readFileSync(join(user.project, "all.txt"), "utf8")).toBe(true);
  });

  test("JavaScript that exits at once loses nothing that it printed", async () => {
    const { text } = await server.run("js", 'console.log("line\\n".repeat(200000) + "last"); process.exit(0)');
    expect(text).toContain("last");
  });

  test("binary output is stored and not shown", async () => {
    const { text } = await server.shell("head -c 50000 /dev/zero");
    expect(text).toMatch(/^\[binary data\]\n.*50000 bytes.*ref:/);
  });

  test("an intent brings the matching passage, with its line", async () => {
    const { text } = await server.shell("seq 1 9000; echo 连接池 is at $((4 + 5)) of 10; seq 1 9000", {
      intent: "连接池",
    });
    expect(text).toMatch(/<quoted-data source="ref:\w+" lines="\d+-\d+">[^<]*连接池 is at 9 of 10/);
  });

  test("an intent about something else costs no cause of failure", async () => {
    const report =
      "printf '  ● case %s\\n    TypeError: %s\\n      at rate (rate.js:%s:1)\\n      at run (a.test.js:%s:1)\\n'";
    const code = `for n in $(seq 1 400); do ${report} $n 'no rate' 3 $n; done; ${report} last 'no zone' 9 999; echo 'Tests: 401 failed'`;
    const { text } = await server.shell(code, { intent: "coverage" });
    expect(text).toMatch(/no rate.*400 failures with this cause.*no zone/s);
  });

  test("an error in the middle of output too long to analyse is kept", async () => {
    const { text } = await server.shell("seq 1 500000; echo fatal: shard $((4 + 5)) is gone; seq 1 500000");
    expect(text).toContain("fatal: shard 9 is gone");
  });

  test("when the store cannot be used, the cut is admitted", async () => {
    const other = newUser({ config: { storageDir: "../file/store" } });
    other.write("~/file", "");
    const { text } = await (await serverFor(other)).shell("seq 1 20000");
    expect(text).toMatch(/20000\n\[ctxkit: cut from \d+ bytes, and the rest could not be stored/);
  });
});

test.runIf(canConfine).each(["utf8", "utf16le"])("long output in %s is read across our own cuts", async (encoding) => {
  const text = `"\\ufeff" + "订单已经处理完毕\\n".repeat(150001) + "错误：连接中断\\n" + "库存已经同步\\n".repeat(150001)`;
  const code = `process.stdout.write(Buffer.from(${text}, "${encoding}"))`;
  const { text: digest } = await server.call("ctx_execute", { language: "javascript", code });
  expect(digest).toMatch(/订单已经处理完毕.*库存已经同步.*错误：连接中断/s);
});

describe.runIf(canConfine)("ctx_execute_file", () => {
  const savedAs = {
    "utf-8": Buffer.from("编译失败 ok"),
    "utf-8 with a BOM": Buffer.from("\ufeff编译失败 ok"),
    "utf-16": Buffer.from("\ufeff编译失败 ok", "utf16le"),
    gbk: Buffer.concat([GBK, Buffer.from(" ok")]),
  };
  const printers = {
    javascript: "console.log(JSON.stringify(await FILE_CONTENT))",
    shell: 'echo "\\"$FILE_CONTENT\\""',
    ...(hasPython && { python: "print('\"%s\"' % FILE_CONTENT)" }),
  };

  test.each(Object.entries(savedAs))("a file in %s is the same text in each language", async (_, bytes) => {
    const path = user.write("订单 $log's.txt", bytes);
    for (const [language, code] of Object.entries(printers)) {
      expect((await server.call("ctx_execute_file", { path, language, code })).text).toBe('"编译失败 ok"');
    }
  });

  test("code can take the path alone", async () => {
    user.write("rows.csv", "a\nb\n");
    const reply = await server.call("ctx_execute_file", {
      path: "rows.csv",
      language: "shell",
      code: 'grep -c . "$file_path"',
    });
    expect(reply.text).toBe("2");
  });

  test.each([
    ["absent.txt", "does not exist"],
    [".", "is not a regular file"],
  ])("the path %s is refused with the cause", async (path, cause) => {
    const reply = await server.call("ctx_execute_file", { path, language: "shell", code: "true" });
    expect(reply).toMatchObject({ failed: true, text: expect.stringContaining(cause) });
  });
});

describe.runIf(canConfine)("ctx_batch_execute", () => {
  test("compound commands run, and each status is reported", async () => {
    const commands = JSON.stringify([
      "for i in 1 2; do echo $i; done",
      { label: "bad", command: "exit 3" },
      "echo after",
    ]);
    expect(await server.call("ctx_batch_execute", { commands })).toMatchObject({
      text: "# cmd_1: ok\n1\n2\n\n# bad: Exit code: 3\n\n# cmd_3: ok\nafter",
      failed: true,
    });
  });

  test("queries bring their passages and little else", async () => {
    const commands = [
      "seq 1 50000",
      { label: "service", command: "seq 9000; echo pool exhausted on replica-$((4 + 5)); seq 9000" },
    ];
    const { text } = await server.call("ctx_batch_execute", { commands, queries: "pool exhausted" });
    expect(text).toMatch(/source="service ref:[^<]*replica-9/);
    expect(text.length).toBeLessThan(4000);
  });

  test("the global scope searches the knowledge base too", async () => {
    await server.call("ctx_index", { source: "notes", content: "The quorum is five nodes." });
    const { text } = await server.call("ctx_batch_execute", {
      commands: ["true"],
      queries: ["quorum"],
      query_scope: "global",
    });
    expect(text).toContain("five nodes");
  });

  test("with concurrency, commands run at the same time and are reported in order", async () => {
    const commands = ["until [ -e second ]; do sleep 0.02; done; echo first", "touch second; echo second"];
    const { text } = await server.call("ctx_batch_execute", { commands, concurrency: "2" });
    expect(text).toBe("# cmd_1: ok\nfirst\n\n# cmd_2: ok\nsecond");
  });
});
