// How fast logs are compressed, and whether the cost stays linear. Both include storing the original.
import { newUser } from "../test/support/user.mjs";
import { median, milliseconds, report } from "./support.mjs";

const MB = 1_000_000;
const ROUNDS = 3;
const SERVICES = ["billing.InvoiceWorker", "gateway.RequestRouter", "search.IndexRefresher", "mailer.DigestQueue"];
const MESSAGES = [
  (n, id) => `INFO handled request ${id} for /api/v2/orders/${n % 9973}/items with status=200 in ${n % 97} ms`,
  (n, id) => `DEBUG lent connection ${n % 40} of the primary pool to session ${id}, ${n % 13} waiting`,
  (n) => `INFO committed batch ${n} with rows=${n % 211} errors=0 at offset ${n * 31}`,
  (n) => `WARN replica 10.0.${n % 7}.${n % 200}:5432 is ${n % 60} seconds behind, so reads go to the primary`,
];
const INCIDENT = (id) =>
  `ERROR settling ${id} failed\njava.io.IOException: pipe closed\n\tat com.shop.Mailer.send(Mailer.java:31)`;

function makeLog(bytes) {
  const lines = [];
  for (let n = 0, size = 0; size < bytes; n++) {
    const id = (Math.imul(n, 0x9e3779b1) >>> 0).toString(16);
    const message = n % 997 === 0 ? INCIDENT(id) : MESSAGES[n % MESSAGES.length](n, id);
    lines.push(`${new Date(n * 37).toISOString()} [worker-${n % 16}] com.shop.${SERVICES[(n >> 2) % 4]} ${message}`);
    size += lines.at(-1).length + 1;
  }
  return Buffer.from(lines.join("\n"));
}

const user = newUser();

async function timeOf(log) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    // A first line of its own keeps the store from finding the original already there.
    const input = Buffer.concat([Buffer.from(`round ${round}\n`), log]);
    times.push(
      await milliseconds(() => {
        if (!user.out(["compress", "--command", "cat app.log"], { input }).includes("ref:"))
          throw new Error("no digest");
      }),
    );
  }
  return median(times);
}

export async function run() {
  const startMs = await timeOf(makeLog(10_000));
  const smallMs = (await timeOf(makeLog(5 * MB))) - startMs;
  const largeMs = (await timeOf(makeLog(50 * MB))) - startMs;
  report(
    "Compressing and storing a 5 MB log, start-up aside",
    `${(5000 / smallMs).toFixed(0)} MB/s`,
    "20 MB/s or more",
  );
  report(
    "Compressing and storing a 50 MB log, start-up aside",
    `${(50_000 / largeMs).toFixed(0)} MB/s`,
    "20 MB/s or more",
  );
  report("Ten times the log", `${(largeMs / smallMs).toFixed(1)}x the time`, "11x at most");
}
