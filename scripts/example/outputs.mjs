// What the example's tools return: files, logs and listings of a made-up parcel service. The same on every build.
let state = 20_261_118;
function below(limit) {
  state = (state * 48_271) % 2_147_483_647;
  return state % limit;
}
const pick = (options) => options[below(options.length)];
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const hex = (length) => times(length, () => below(16).toString(16)).join("");
const titled = (word) => word[0].toUpperCase() + word.slice(1);

const CARRIERS = ["northline", "bluefox", "kestrel", "harbor", "lantern", "swiftsea"];
const ZONES = ["domestic", "nearby", "europe", "asia", "americas", "remote"];
const SERVICES = ["economy", "standard", "express", "freight"];
const tariffs = CARRIERS.flatMap((carrier) =>
  ZONES.flatMap((zone) => SERVICES.map((service) => ({ carrier, zone, service }))),
);

/** As the Read tool shows a file. */
export const numbered = (text) =>
  text
    .split("\n")
    .map((line, at) => `${at + 1}\t${line}`)
    .join("\n");

export const WEIGHT_SOURCE = `import type { Parcel, Tariff } from "../types.ts";

/** Carriers charge for the space that a light parcel takes. */
export function volumetricGrams({ lengthMm, widthMm, heightMm }: Parcel, tariff: Tariff): number {
  return Math.ceil((lengthMm * widthMm * heightMm) / tariff.divisor);
}

export function billableGrams(parcel: Parcel, tariff: Tariff): number {
  const grams = Math.max(parcel.grams, volumetricGrams(parcel, tariff));
  return (Math.floor(grams / tariff.stepGrams) + 1) * tariff.stepGrams;
}`;

export const RATE_TABLE = [
  'import type { Tariff } from "../types.ts";\n\nexport const TARIFFS: Tariff[] = [',
  ...tariffs.map(
    ({ carrier, zone, service }) =>
      `  {\n    carrier: "${carrier}",\n    zone: "${zone}",\n    service: "${service}",\n    baseCents: ${390 + below(240) * 10},\n    stepGrams: ${pick([250, 500, 1000])},\n    stepCents: ${45 + below(60) * 5},\n    divisor: ${pick([4000, 5000, 6000])},\n  },`,
  ),
  "];",
].join("\n");

export function carrierSource(carrier) {
  const method = (action) => `
  async ${action}(order: Order): Promise<${titled(action)}Result> {
    const response = await this.http.post("/v2/${action}", {
      account: this.account,
      service: SERVICE_CODES[order.service],
      weight: billableGrams(order.parcel, tariffFor("${carrier}", order)),
      destination: toAddress(order.destination),
    });
    if (!response.ok) throw new CarrierError("${carrier}", "${action}", response.status);
    return parse${titled(action)}(await response.json());
  }`;
  const methods = ["quote", "book", "label", "track", "cancel", "claim", "collect"].map(method).join("\n");
  return `import { billableGrams } from "../pricing/weight.ts";\n\nexport class ${titled(carrier)}Client implements Carrier {${methods}\n}`;
}

export function testRun(failures) {
  const name = ({ carrier, zone, service }) => `test/tariffs/${carrier}.test.ts > ${zone} > ${service}`;
  const passed = tariffs.flatMap((tariff) =>
    ["a light parcel", "a bulky parcel"].map((kind) => ` ✓ ${name(tariff)} > quotes ${kind} ${1 + below(9)}ms`),
  );
  const failed = times(failures, (at) => {
    const cents = 890 + below(90) * 10;
    return ` FAIL  ${name(tariffs[at * 29 + 2])} > quotes a parcel exactly on a step\nAssertionError: expected ${cents + 120} to be ${cents}\n ❯ test/support/expect-quote.ts:18:31\n`;
  });
  const tally = `${failures > 0 ? `${failures} failed | ` : ""}${passed.length} passed (${passed.length + failures})`;
  return [
    ...(failures > 0 ? ["Exit code 1"] : []),
    " RUN  /home/dev/parcel-api\n",
    ...passed,
    "",
    ...failed,
    `      Tests  ${tally}`,
    "   Duration  3.84s",
  ].join("\n");
}

export function serviceLog(count) {
  return times(count, (at) => {
    const { carrier, zone } = pick(tariffs);
    const time = new Date(Date.UTC(2026, 10, 17, 22) + at * 7300 + below(900)).toISOString();
    return at % 41 === 17
      ? `${time} WARN  invoice differs order=PA-${48_200 + at} carrier=${carrier} grams=${pick([1000, 2000, 5000])} overcharged=120`
      : `${time} INFO  quote served request=${hex(8)} carrier=${carrier} zone=${zone} status=200 ms=${12 + below(80)}`;
  }).join("\n");
}

export function gitLog(count) {
  const changes = [
    "Update the tariff of",
    "Retry label requests to",
    "Add tracking events for",
    "Fix address lines for",
  ];
  return times(count, (at) => {
    const subject = at === 23 ? "Simplify rounding to weight steps" : `${pick(changes)} ${titled(pick(CARRIERS))}`;
    const date = new Date(Date.UTC(2026, 10, 17 - at, 9 + below(8), below(60)))
      .toISOString()
      .slice(0, 19)
      .replace("T", " ");
    return `commit ${hex(40)}\nAuthor: Parcel team <dev@example.com>\nDate:   ${date} +0000\n\n    ${subject} (PAR-${412 - at})\n`;
  }).join("\n");
}

export function trackerIssues(count) {
  const complaints = [
    "Quote is higher than the invoice for",
    "Label is slow to print for",
    "整公斤包裹多收了一档运费：",
    "Tracking stops at customs for",
  ];
  const issues = times(count, (at) => ({
    id: `PAR-${431 - at}`,
    title: `${complaints[at % complaints.length]} ${titled(pick(CARRIERS))}`,
    state: pick(["open", "open", "triaged"]),
    url: `https://tracker.example.com/parcel/issues/PAR-${431 - at}`,
    labels: [{ id: hex(12), name: pick(["pricing", "carrier", "support"]), colour: `#${hex(6)}` }],
    team: { id: "7c1e90ab44d2", name: "Shipping", url: "https://tracker.example.com/parcel/teams/shipping" },
    assignee: null,
    milestone: null,
    comments: below(9),
    updated_at: new Date(Date.UTC(2026, 10, 17 - (at >> 1), below(24))).toISOString(),
  }));
  return JSON.stringify({ issues, next_cursor: null }, null, 2);
}

export function lockFile(count) {
  const entries = times(count, (at) => {
    const name = `@parcel/${pick(["label", "zone", "address", "money", "units"])}-${pick(["core", "data", "utils", "parser"])}-${at}`;
    return [
      `node_modules/${name}`,
      { version: `${1 + below(4)}.${below(20)}.${below(9)}`, integrity: `sha256-${hex(48)}`, license: "MIT" },
    ];
  });
  return JSON.stringify({ name: "parcel-api", lockfileVersion: 3, packages: Object.fromEntries(entries) }, null, 2);
}

export const callers = CARRIERS.map(
  (carrier) =>
    `src/carriers/${carrier}.ts:8:      weight: billableGrams(order.parcel, tariffFor("${carrier}", order)),`,
).join("\n");

export const refundRows = [
  "order,carrier,grams,refund_cents",
  ...times(60, (at) => `PA-${47_310 + at * 17},${pick(CARRIERS)},${pick([1000, 2000, 5000])},${pick([95, 120, 160])}`),
].join("\n");

export const pastedInvoice = times(28, (at) => {
  const [grams, cents] = [pick([1000, 2000, 5000]), 690 + below(70) * 10];
  return `PA-${47_310 + at * 17}  ${pick(CARRIERS)}  ${grams} g  quoted ${(cents + 120) / 100}  invoiced ${cents / 100}`;
}).join("\n");

export const boundaryTests = CARRIERS.flatMap((carrier) =>
  [
    ["an empty envelope", 0, 500],
    ["one gram", 1, 500],
    ["a parcel on a step", 2000, 2000],
    ["a gram over a step", 2001, 2500],
  ].map(
    ([name, grams, billed]) =>
      `test("${titled(carrier)} bills ${name} as ${billed} g", () => {\n  const tariff = { ...tariffFor("${carrier}", domesticOrder), stepGrams: 500 };\n  expect(billableGrams(envelope(${grams}), tariff)).toBe(${billed});\n});\n`,
  ),
).join("\n");

export const tariffByTariff = CARRIERS.flatMap((carrier) =>
  [250, 500, 1000].map(
    (step) =>
      `${titled(carrier)} with steps of ${step} g: ${step * 2} g used to be billed as ${step * 3} g and is now ${step * 2} g, while ${step * 2 + 1} g is ${step * 3} g either way. That agrees with the tariff.`,
  ),
).join("\n");

export const refundTable = [
  "| Carrier | Orders | To refund |\n|---|---|---|",
  ...CARRIERS.map((carrier) => {
    const rows = refundRows.split("\n").filter((row) => row.includes(carrier));
    const cents = rows.reduce((total, row) => total + Number(row.split(",").at(-1)), 0);
    return `| ${titled(carrier)} | ${rows.length} | €${(cents / 100).toFixed(2)} |`;
  }),
].join("\n");
