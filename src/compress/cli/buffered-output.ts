// A running command's output, buffered so that it can be shortened as a whole.

import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { getHeapStatistics } from "node:v8";
import { isDisabled } from "../../core/base/environment.ts";
import { writeOut } from "../../core/cli/command.ts";
import { MAX_SHORTENED_BYTES, MIN_SHORTENED_BYTES } from "../../core/originals/sizes.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import type { Caller } from "../../hosts/api/hook-event.ts";
import { hostLimit, hostWouldShow } from "../../hosts/list.ts";
import { countNewlines } from "../newlines.ts";

export interface HoldOptions {
  command: string;
  caller: Caller;
  /** How long from now output may be buffered, asked when the first bytes of each part arrive. */
  holdMs(): number;
  /** The output is printed sooner if the command falls silent for this long. */
  silenceMs?: number;
}

export const STOP_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** Shortening takes up to ten times a text's size, and each line counts as this much more. */
const LINE_OVERHEAD_BYTES = 32;
/** A container's, or the one in a `NODE_OPTIONS` that was meant for the command. */
const MEMORY_CAP_BYTES = Math.min(process.constrainedMemory() || Infinity, getHeapStatistics().heap_size_limit);
/** A fuller buffer is printed, which bounds memory however much the command writes, and sooner under a memory cap. */
const MAX_BUFFERED_BYTES = Math.min(MAX_SHORTENED_BYTES / 2, MEMORY_CAP_BYTES / 32);
/** Once the command is being stopped, output is buffered just long enough to come in whole bursts. */
export const BRIEF_HOLD_MS = 250;
const MAX_TIMER_MS = 2 ** 31 - 1;
const HOST_FRAMING_BYTES = 500;
const LOCK_WAIT_MS = 2000;

function weightOf(chunk: Buffer): number {
  return chunk.length + countNewlines(chunk) * LINE_OVERHEAD_BYTES;
}

async function digestOf(
  output: Buffer,
  { command, caller }: HoldOptions,
  exitCode?: number,
): Promise<string | undefined> {
  if (output.length < MIN_SHORTENED_BYTES || isDisabled(process.env)) return undefined;
  const workspace = new Workspace({ env: process.env, cwd: process.cwd(), lockWaitMs: LOCK_WAIT_MS });
  try {
    if (!workspace.config.features.compress) return undefined;
    const { shorten } = await import("../shorten.ts");
    const kind = exitCode ? "failedShell" : "shell";
    const shortened = await shorten(workspace, {
      output,
      // A command that has not ended may yet fail, and failing output is kept more generously.
      call: { kind: "shell", command, exitCode: exitCode ?? 1 },
      sessionId: caller.sessionId,
      wouldShowBytes: hostWouldShow(caller.host, kind, output.length),
      // The host would cut a longer digest blindly.
      fitBytes: caller.host === undefined ? undefined : hostLimit(caller.host, kind) - HOST_FRAMING_BYTES,
      maySpool: true,
      learns: true,
    });
    return shortened?.text;
  } finally {
    workspace.close();
  }
}

export class BufferedOutput {
  readonly #options: HoldOptions;
  readonly #streams: Readable[] = [];
  #chunks: Buffer[] = [];
  #weight = 0;
  #holdTimer: NodeJS.Timeout | undefined;
  #silenceTimer: NodeJS.Timeout | undefined;
  #isHurried = false;
  #printed: Promise<void> = Promise.resolve();

  constructor(options: HoldOptions) {
    this.#options = options;
    // When our reader leaves, the command meets a closed pipe as it would have, and still decides the exit code.
    process.stdout.removeAllListeners("error").on("error", () => {
      for (const stream of this.#streams) stream.destroy();
    });
  }

  /** `sift` sees each chunk first, and returns the part of it that is output. */
  readFrom(stream: Readable, sift: (chunk: Buffer) => Buffer = (chunk) => chunk): void {
    this.#streams.push(stream);
    stream.on("data", (chunk: Buffer) => this.add(sift(chunk)));
  }

  add(chunk: Buffer): void {
    const cut = this.#weight + chunk.length > MAX_BUFFERED_BYTES ? chunk.lastIndexOf("\n") + 1 || chunk.length : 0;
    if (cut > 0) {
      this.#chunks.push(chunk.subarray(0, cut));
      this.#printPart();
    }
    this.#chunks.push(chunk.subarray(cut));
    this.#weight += weightOf(chunk.subarray(cut));
    const holdMs = this.#isHurried ? BRIEF_HOLD_MS : Math.min(this.#options.holdMs(), MAX_TIMER_MS);
    const { silenceMs = MAX_TIMER_MS } = this.#options;
    this.#holdTimer ??= setTimeout(() => this.#printPart(), holdMs);
    this.#silenceTimer = this.#silenceTimer?.refresh() ?? setTimeout(() => this.#printPart(), silenceMs);
  }

  /** A signal has come, and a kill may follow it. */
  hurry(): void {
    this.#isHurried = true;
    this.#printPart();
  }

  /** The command has ended: reads and prints the rest. */
  async finish(exitCode: number): Promise<void> {
    await this.#printed;
    await Promise.all(this.#streams.map(settled));
    await this.#printed;
    const streams = this.#streams.splice(0);
    for (const stream of streams) stream.pause().removeAllListeners("data");
    await this.#print(exitCode);
    for (const stream of streams) handOver(stream);
  }

  /** The command waits while a part is printed, so a slow reader cannot fill our memory. */
  #printPart(): void {
    for (const stream of this.#streams) stream.pause();
    void this.#print().then(() => {
      for (const stream of this.#streams) stream.resume();
    });
  }

  /** Prints the buffer, shortened if that is possible and else as it came. */
  #print(exitCode?: number): Promise<void> {
    const output = Buffer.concat(this.#chunks);
    clearTimeout(this.#holdTimer);
    clearTimeout(this.#silenceTimer);
    this.#holdTimer = undefined;
    this.#silenceTimer = undefined;
    this.#chunks = [];
    this.#weight = 0;
    this.#printed = this.#printed.then(async () => {
      // A deleted folder or a broken config must not cost the command its output.
      const digest = await digestOf(output, this.#options, exitCode).catch(() => undefined);
      await writeOut(digest ?? output);
    });
    return this.#printed;
  }
}

// A command may leave a job in the background, which keeps its output open for as long as it likes.

/** What an ended command wrote is read in far less than this. */
const SETTLE_MS = 150;

/** Resolves when `stream` ends, or when only a background job can still be keeping it open. */
function settled(stream: Readable): Promise<void> {
  return new Promise((done) => {
    if (stream.readableEnded || stream.destroyed) return done();
    // On a busy machine the timer may fire before waiting bytes are read, so they get one more turn.
    const timer = setTimeout(() => setImmediate(done), SETTLE_MS);
    stream.once("end", () => done(clearTimeout(timer)));
  });
}

/** Stops reading. A background job would then die of SIGPIPE, so `cat` takes over, and the job writes on as before. */
function handOver(stream: Readable): void {
  if (stream.readableEnded || stream.destroyed) return;
  if (stream.readableLength > 0) process.stdout.write(stream.read());
  const heir = spawn("cat", { stdio: [stream, "inherit", "ignore"] });
  heir.on("error", () => undefined); // Windows has no cat, and no SIGPIPE either.
  heir.unref();
  stream.destroy();
}
