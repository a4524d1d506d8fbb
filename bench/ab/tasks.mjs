// Each task has its `turns`, and ends on a real check or on a fact that the agent must have seen.
import { edit, read, say, shell, tool, write } from "../../test/rig/index.mjs";
import { CARRIERS, testHeader } from "./sources.mjs";

const NO_FAILURES = [/\bfail 0\b/, "fail [0-9]"];
const BUILD_PASSES = "npm run build && echo built";

function* fixTests(agent) {
  const [[, file, line], [, actual, expected]] = yield* agent.run(
    "npm test",
    [/(test\/[\w-]+\.test\.js):(\d+)/, "test.js:"],
    [/(\d+) !== (\d+)/, "!=="],
  );
  const [, carrier] = yield* agent.see(read(file, { offset: line - 1, limit: 5 }), /equal\((\w+)\.\w+Price/);
  const source = `src/carriers/${carrier}.js`;
  const [wrong] = yield* agent.see(read(source), / {2}return .*Math\.floor\(parcel\.weightKg\).*;/);
  yield* agent.do(edit(source, wrong, wrong.replace("floor", "ceil")));
  yield* agent.run("npm test", NO_FAILURES);
  yield say(`${carrier} rounded the weight down, and so charged ${actual} instead of ${expected}. The tests pass now.`);
}

function* fixBuild(agent) {
  const missing = /Property '(\w+)' does not exist on type '(\w+)'/;
  const [[, property, type]] = yield* agent.run("npm run build", [missing, "error"]);
  const [, file] = yield* agent.see(shell(`grep -rn "interface ${type}" src`), /(src\/[\w.]+):\d+:/);
  const [wrong] = yield* agent.see(read(file), / {2}weight\w*: number;/);
  yield* agent.do(edit(file, wrong, `  ${property}: number;`));
  yield* agent.see(shell(BUILD_PASSES), /^built/m);
  yield say(`${type} had lost its ${property}. The build passes now.`);
}

function* searchHistory(agent) {
  const commit = /\b([0-9a-f]{7})[0-9a-f]*\b(?:.*|\nAuthor.*\nDate.*\n\n *)Lower the freight limit/;
  // The reason is in the commit's body, which a digest leaves out.
  const [[, hash], [ticket]] = yield* agent.run("git log -100", [commit, "freight"], [/OPS-\d+/, "freight"]);
  const [file] = yield* agent.see(shell(`git show --stat --format= ${hash}`), /contracts\/\w+\.txt/);
  yield* agent.do(read(file));
  yield say(`In ${hash}, because of ${ticket}.`);
}

function* huntInLog(agent) {
  const [[, id], [, file]] = yield* agent.run(
    "tail -n 300 logs/service.log",
    [/ERROR (req=\w+)/, "ERROR"],
    [/at \w+ \(.*\/(src\/\w+\.js):/, "ERROR"],
  );
  const [, delivery] = yield* agent.see(shell(`grep ${id} logs/service.log`), /delivery=(\w+)/);
  const [wrong] = yield* agent.see(read(file), / {2}return .*postcode\.slice.*;/);
  yield* agent.do(edit(file, wrong, '  return order.recipient.postcode?.slice(0, 3) ?? "";'));
  yield* agent.see(shell(BUILD_PASSES), /^built/m);
  yield say(`An order for a ${delivery} has no postcode. ${file} now allows for that.`);
}

function* changeBigFile(agent) {
  const file = "src/customs.js";
  const [wrong] = yield* agent.readFor(file, "dutyOnCeramicTiles", / {2}const ceramicTilesPercent = \d+;/);
  yield* agent.do(edit(file, wrong, wrong.replace(/\d+/, "7")));
  yield* agent.see(shell(BUILD_PASSES), /^built/m);
  yield say("The duty on ceramic tiles is 7% now.");
}

function* fixTypo(agent) {
  const [wrong] = yield* agent.see(read("README.md"), /Prices .*cariers\./);
  yield* agent.do(edit("README.md", wrong, wrong.replace("cariers", "carriers")));
  yield* agent.see(shell("git diff --stat"), /1 file changed/);
  yield say("Fixed.");
}

function* beginLevy(agent) {
  yield* agent.do(shell("git ls-files src test docs"));
  yield* agent.do(read("package.json"));
  const [, percent] = yield* agent.see(read("docs/finance-notice.txt"), /levy of (\d+) percent/);
  yield* agent.do(read("src/types.d.ts"));
  yield* agent.run("npm test", NO_FAILURES);
  const [first] = yield* agent.see(read("src/money.js"), /\/\/ Amounts .*/);
  const helper = `/** @template {{ cents: number }} Offer @param {Offer} offer */
export function withLevy(offer) {
  return { ...offer, cents: offer.cents + percentOf(offer.cents, ${percent}) };
}`;
  yield* agent.do(edit("src/money.js", first, `${first}\n\n${helper}`));
  yield* agent.see(shell(BUILD_PASSES), /^built/m);
  yield* agent.do(shell("git status --short"));
  yield say("The helper is in src/money.js. Tell me which carriers come first.");
}

const levyTest = (carrier) => `
describe("${carrier}", () => {
  test("quotes with the levy", () => {
    const economy = ${carrier}.quote(parcel).find((offer) => offer.service === "economy");
    assert.ok(economy.cents > ${carrier}.economyPrice(parcel).cents);
  });
});
`;

function* addLevy(agent, carriers, isLast) {
  const [, helper] = yield* agent.recall(/function (with\w+)\(offer\)/, read("src/money.js"));
  for (const source of carriers.map((carrier) => `src/carriers/${carrier}.js`)) {
    const [line] = yield* agent.see(read(source), / {2}return offers\.sort.*;/);
    yield* agent.do(edit(source, line, line.replace("offers", `offers.map(money.${helper})`)));
  }
  const tests = `test/levy-${carriers[0]}.test.js`;
  yield* agent.do(write(tests, testHeader(carriers) + carriers.map(levyTest).join("")));
  yield* agent.run(isLast ? "npm test" : `npm test -- ${tests}`, NO_FAILURES);
  if (isLast) {
    const [notice] = yield* agent.recall(/FN-\d+/, tool("ctx_search", { queries: ["finance notice fuel levy"] }));
    yield* agent.do(write("CHANGELOG.md", `Quotes carry the fuel levy of notice ${notice}.\n`));
  } else yield* agent.see(shell(BUILD_PASSES), /^built/m);
  yield say(`${carriers.join(", ")} now quote with the levy, and their tests pass.`);
}

const LEVY_TURNS = [
  ["Finance wants a fuel levy on every quote: see docs/finance-notice.txt. Write the helper first.", beginLevy],
  ...Array.from({ length: 7 }, (_, n) => {
    const [carriers, isLast] = [CARRIERS.slice(n * 3, n * 3 + 3), n === 6];
    const more = isLast ? " Then run everything, and cite the notice's number in a changelog." : "";
    return [`Now ${carriers.join(", ")}, with tests.${more}`, (agent) => addLevy(agent, carriers, isLast)];
  }),
];

export const TASKS = {
  tests: {
    faults: { "src/carriers/merlin.js": ["Math.ceil", "Math.floor"] },
    turns: [["The tests fail. Find out why, and fix it.", fixTests]],
  },
  build: { faults: { "src/types.d.ts": ["weightKg", "weight"] }, turns: [["The build is broken. Fix it.", fixBuild]] },
  history: { turns: [["When did we last change a carrier's freight limit, and why?", searchHistory]] },
  log: { turns: [["A label request just failed in production: see logs/service.log. Fix the cause.", huntInLog]] },
  "big-file": { turns: [["In src/customs.js, dutyOnCeramicTiles should charge 7%.", changeBigFile]] },
  lean: { turns: [["Fix the typo in the README.", fixTypo]] },
  feature: { turns: LEVY_TURNS, followsNotice: true },
  "feature-unbroken": { turns: LEVY_TURNS },
  "feature-small": { turns: LEVY_TURNS, followsNotice: true, smallFiles: true },
};
