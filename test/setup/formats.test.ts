import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SettingsFile } from "../../src/hosts/settings/files/settings-file.ts";

const open = (name, text) => new SettingsFile(name, Buffer.from(text));
const ENTRY = { command: "C:\\我的 tools\\run", args: ['a "b"', "#c"] };

const JSON_FILES = {
  "one line": '{"servers":{"a":1},"z":[1]}',
  "tabs, CRLF and a BOM": '\uFEFF{\r\n\t"servers": {\r\n\t\t"a": 1\r\n\t}\r\n}\r\n',
  "a comment after the last value": '{\n  "servers": {\n    "a": 1 // mine, }\n  }\n}',
  "trailing commas": '{\n  "servers": {\n    "a": 1, /* b, */\n  },\n}\n',
  "no table yet": '// top\n{\n    "model": "opus"\n}\n',
  "a repeated key": '{ "servers": { "old": 1 }, "servers": { "a": 1 } }',
};

const TOML_FILES = {
  "a table of its own": '# mine\nmodel = "x"  # keep\n\n[servers.a]\ncommand = "a"\n',
  "CRLF, a BOM and no last line end": '\uFEFF[servers.a]\r\ncommand = "a" # ]',
  "dotted keys": 'servers.a.command = "a"\n[other]\nx = 1\n',
  "an inline table": 'servers = { a = { command = "a" } }\n',
  "headers inside strings": 'note = \'\'\'\n[servers.ours]\n\'\'\'\nlist = [\n  [1], # [x]\n  """a\\"""""",\n]\n',
  "quoted keys and arrays of tables": '[projects."C:\\\\我 的.x"]\nbig = 9007199254740993\n[[hooks.Stop]]\nx = 1\n',
};

describe("editing settings in place", () => {
  test.each([
    ...Object.entries(JSON_FILES).map(([title, text]) => ["a.json", title, text]),
    ...Object.entries(TOML_FILES).map(([title, text]) => ["a.toml", title, text]),
  ])("%s with %s is as it was after an entry is added and removed", (name, _, text) => {
    const file = open(name, text);
    file.set(["servers", "ours"], ENTRY);
    expect(open(name, file.bytes).get(["servers", "ours"])).toEqual(ENTRY);
    if (text.includes("\r\n")) expect(file.bytes.toString()).not.toMatch(/[^\r]\n/);
    file.remove(["servers", "ours"]);
    expect(file.bytes.toString()).toBe(text);
  });

  test("a changed TOML value keeps the comment beside it, and a new key joins its table", () => {
    const file = open("a.toml", '[s.a]\ncommand = "a"  # keep\n[s.a.env]\nK = "v"\n');
    file.merge(["s", "a"], { command: "b", args: ["c"] });
    expect(file.bytes.toString()).toBe('[s.a]\ncommand = "b"  # keep\nargs = ["c"]\n[s.a.env]\nK = "v"\n');
  });

  test.each([
    ["a.json", '{\n  "a": 1\n  "b": 2\n}', /line 3/],
    ["a.toml", "a = 1\nb = \n", /line 2/],
    ["a.json", Buffer.from("\uFEFF{}", "utf16le"), /UTF-8/],
    ["a.toml", Buffer.from([0x23, 0xd6, 0xd0, 0xce, 0xc4]), /UTF-8/],
  ])("%s that cannot be read says why", (name, text, cause) => {
    expect(() => open(name, text)).toThrow(cause);
  });

  test("a value of another kind is never overwritten to make room", () => {
    expect(() => open("a.json", '{"hooks": "none"}').set(["hooks", "Stop", 0], 1)).toThrow('"hooks"');
  });

  test("any run of JSON edits gives the values asked for, and keeps every comment", () => {
    const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " /*c,*/ ", " //c]\n");
    const key = fc.constantFrom("a", "b", "c", "d");
    const document = fc
      .uniqueArray(fc.tuple(key, gap, gap, gap), { selector: ([name]) => name })
      .map((members) => `{${members.map(([name, x, y, z]) => `${x}"${name}":${y}1${z}`).join(",")}}`);
    const edits = fc.array(fc.tuple(key, fc.option(fc.constantFrom(2, [3], { e: "中" }), { nil: undefined })));
    fc.assert(
      fc.property(document, edits, (text, changes) => {
        const file = open("a.json", text);
        const expected = { ...file.get([]) };
        for (const [name, value] of changes) {
          expected[name] = value;
          if (value === undefined) file.remove([name]);
          else file.set([name], value);
        }
        expect(open("a.json", file.bytes).get([])).toEqual(expected);
        const outsideMembers = (source) => source.replace(/:[^"]*?[12[{]/g, "").match(/\*c|\/c/g)?.length ?? 0;
        expect(outsideMembers(file.bytes.toString())).toBe(outsideMembers(text));
      }),
      { seed: 8, numRuns: 200 },
    );
  });
});
