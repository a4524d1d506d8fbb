import { expect, test } from "vitest";
import { camel, clock, digestOf, hex, noun, range, shell, testSamples, times } from "./support.ts";

/** `count` ordinary lines, with `odd` ones in their places. */
const among = (count, ordinary, odd) => times(count, (n) => odd[n] ?? ordinary(n));
const access = (n, path, status, ms = 20 + (n % 30)) =>
  `10.0.${n % 7}.${n % 200} - - [03/Mar/2026:${clock(n)} +0000] "GET ${path} HTTP/1.1" ${status} 512 "-" "curl/8.5" ${ms}ms`;
const trace = (n) =>
  `2026-03-03 ${clock(n)} ERROR worker: job J-${n} failed\njava.io.IOException: pipe closed\n\tat com.shop.Mailer.send(Mailer.java:31)\n\tat java.base/java.lang.Thread.run(Thread.java:840)`;

testSamples({
  "an access log, whose errors are only numbers": {
    call: shell("cat /var/log/nginx/access.log"),
    text: among(900, (n) => access(n, `/${noun(n)}/${n}`, 200), {
      200: access(200, "/checkout", 502),
      300: access(300, "/.env", 404),
      400: access(400, "/export", 200, 31_000),
    }),
    keeps: ['/checkout HTTP/1.1" 502', '/.env HTTP/1.1" 404', "31000ms"],
  },
  "a system journal": {
    call: shell("journalctl -b"),
    text: among(800, (n) => `Mar 03 ${clock(n)} web1 sshd[${n}]: Accepted publickey for ${noun(n)} port ${n + 4000}`, {
      250: `Mar 03 ${clock(250)} web1 kernel: Out of memory: Killed process 4121 (java)`,
      251: `Mar 03 ${clock(251)} web1 systemd[1]: shop.service: Failed with result 'oom-kill'.`,
      600: `Mar 03 ${clock(600)} web1 systemd[1]: Reloading nginx configuration`,
    }),
    keeps: ["Killed process 4121 (java)", "shop.service: Failed with result 'oom-kill'", "Reloading nginx"],
  },
  logfmt: {
    call: shell("kubectl logs shop-0"),
    text: among(600, (n) => `ts=2026-03-03T${clock(n)}Z level=info msg="synced" id=${hex(n)} errors=0`, {
      100: `ts=2026-03-03T${clock(100)}Z level=info msg="synced" id=${hex(100)} errors=3`,
      300: `ts=2026-03-03T${clock(300)}Z level=error msg="lease lost" holder=shop-2`,
    }),
    keeps: ["errors=3", "lease lost", "holder=shop-2"],
  },
  "klog, whose level is one letter": {
    call: shell("kubectl logs controller"),
    text: among(500, (n) => `I0303 ${clock(n)}.000001 1 sync.go:88] reconciled shop/${noun(n)}`, {
      200: `E0303 ${clock(200)}.000001 1 sync.go:88] reconciled shop/orphan`,
    }),
    keeps: ["shop/orphan"],
  },
  "one exception many times, and another once": {
    call: shell("docker compose logs"),
    text: `${times(200, trace)}\n2026-03-03 10:00:00 ERROR worker: job J-7 failed\njava.sql.SQLException: deadlock\n\tat com.shop.Ledger.post(Ledger.java:12)\n${times(200, trace)}`,
    keeps: ["pipe closed", "Mailer.java:31", "deadlock", "Ledger.java:12", "J-30"],
  },
  "a fatal line behind thousands of differing errors": {
    call: shell("cat app.log"),
    text: among(3000, (n) => `2026-03-03 ${clock(n)} ERROR auth: login refused for ${camel(n)}`, {
      2500: `2026-03-03 ${clock(2500)} FATAL store: disk is read-only`,
    }),
    keeps: ["login refused", "disk is read-only"],
  },
  "twenty distinct errors": {
    call: shell("cat app.log"),
    text: times(2000, (n) =>
      n % 100 ? `${clock(n)} INFO polled ${n} items` : `${clock(n)} ERROR order SO-${n + 5000} has no address`,
    ),
    keeps: range(20).map((n) => `SO-${n * 100 + 5000}`),
  },
  "a Chinese log without levels": {
    call: shell("python sync.py"),
    text: among(500, (n) => `[${clock(n)}] 订单${n}同步完成，耗时${n % 9}毫秒`, {
      222: `[${clock(222)}] 订单222同步失败：库存不足`,
    }),
    keeps: ["订单222同步失败：库存不足"],
  },
  "a traceback that syslog stamped line by line": {
    call: shell("journalctl -u shop"),
    text: among(700, (n) => `Mar 03 ${clock(n)} web1 shop[7]: served request ${n}`, {
      300: ["Traceback (most recent call last):", '  File "/app/cart.py", line 9, in total', "KeyError: 'CHF'"]
        .map((line) => `Mar 03 ${clock(300)} web1 shop[7]: ${line}`)
        .join("\n"),
    }),
    keeps: ['"/app/cart.py", line 9', "KeyError: 'CHF'"],
  },
  "JSON lines with a crash in plain text": {
    call: shell("docker logs shop"),
    text: among(600, (n) => JSON.stringify({ ts: n, level: "info", msg: "served", path: `/${noun(n)}` }), {
      77: JSON.stringify({ ts: 77, level: "warn", msg: "pool nearly empty", free: 1 }),
      300: JSON.stringify({ ts: 300, level: "error", msg: "charge failed", error: "card declined", order: "SO-9" }),
      599: "panic: runtime error: index out of range [3]\nmain.total()\n\t/app/cart.go:18 +0x1d",
    }),
    keeps: ["pool nearly empty", "card declined", "SO-9", "index out of range [3]", "cart.go:18"],
  },
  "a progress bar that redraws itself": {
    call: shell("python train.py", 1),
    text: `${times(900, (n) => `epoch 1: ${n}/900 loss=0.${n}`).replaceAll("\n", "\r")}\nRuntimeError: CUDA out of memory\n`,
    keeps: ["899/900", "CUDA out of memory"],
  },
});

test.each([
  "[pool-0 ERROR] lease lost",
  "[ERROR/MainProcess] lease lost",
  "[main/FATAL] lease lost",
  "\terror\tlease lost",
  "4121 4121 E Lease: lost",
  "Error: null",
  "shard 0 FAILED",
  "fail: Shop.Lease[0]",
  "【严重】租约丢失",
])("the error %j is kept, though nothing around it repeats and all of it sounds suspect", (error) => {
  const ordinary = (n) => `${clock(n)} ${camel(n)} ${"cannot ".repeat(1 + (n % 17))}${camel(n * 7)} ${noun(n >> 2)}`;
  expect(digestOf(among(900, ordinary, { 100: `${clock(100)} ${error}` }), shell("cat app.log"))).toContain(error);
});
