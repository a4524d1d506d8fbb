// ctx_execute and ctx_execute_file.

import { isAscii } from "node:buffer";
import { createReadStream, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { usageError } from "../../../core/base/errors.ts";
import { detectEncoding, type Encoding } from "../../../core/text/decode.ts";
import type { ToolCall, ToolReply } from "../../../hosts/api/tool.ts";
import type { Code } from "../../sandbox/script.ts";
import { callerPermissions, readAccess } from "../access.ts";
import { checkHostRules, languageNamed, workingFolder } from "./admit.ts";
import { addJob, type BackgroundJob, findJob, forgetJob, makeRoomForJob } from "./jobs.ts";
import { closeRun, type RunReport, type RunView, recordReply, reportRun, storedTexts } from "./report.ts";
import { type Start, start } from "./start.ts";

interface Options {
  intent?: string;
  queries?: string[];
  timeout?: number;
  cwd?: string;
}

interface ExecuteArguments extends Options {
  language?: string;
  code?: string;
  background?: boolean;
  job?: string;
  stop?: boolean;
}

const REPLY_BYTES = 7000;
/** With a question, the passages that answer it take most of the room. */
const DIGEST_BESIDE_PASSAGES_BYTES = 3000;
/** Long enough to report a background run that fails at once. */
const FIRST_JOB_WAIT_MS = 500;
const MAX_JOB_WAIT_MS = 10 * 60 * 1000;

/** Node cannot make a much longer string. */
const MAX_CONTENT_BYTES = 500 * 1024 * 1024;
const PIECE_BYTES = 1024 * 1024;
const USE_THE_PATH = "Nothing was run. Open FILE_CONTENT_PATH yourself, and do not mention FILE_CONTENT.";

/** The first piece that is not plain ASCII decides: a GBK log may be English for megabytes. */
async function encodingOf(path: string): Promise<Encoding> {
  for await (const piece of createReadStream(path, { highWaterMark: PIECE_BYTES })) {
    if (!isAscii(piece)) return detectEncoding(piece) ?? "utf-8";
  }
  return "utf-8";
}

/** Code that never names `FILE_CONTENT` does not pay for loading it, so it can stream a file of any size. */
async function inputFile(path: string, code: string): Promise<Code["input"]> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    throw usageError(
      `${path} ${stats ? "is not a regular file" : "does not exist"}.`,
      "Nothing was run. Check the path.",
    );
  }
  if (!/FILE_CONTENT(?!_PATH)/.test(code)) return { path, encoding: undefined };
  if (stats.size > MAX_CONTENT_BYTES) throw usageError(`${path} is over 500 MiB, too large to load.`, USE_THE_PATH);
  return { path, encoding: await encodingOf(path) };
}

async function passagesFor(report: RunReport, queries: string[], { workspace }: ToolCall): Promise<string[]> {
  if (queries.length === 0 || report.refs.length === 0) return [];
  const { findPassages } = await import("../../knowledge/find-passages.ts");
  const { renderAnswers } = await import("../../knowledge/reply.ts");
  const answers = await findPassages(storedTexts(report, workspace), queries);
  return [renderAnswers(answers, REPLY_BYTES - DIGEST_BESIDE_PASSAGES_BYTES)];
}

async function replyFor(view: RunView, options: Options, call: ToolCall): Promise<ToolReply> {
  call.signal.throwIfAborted();
  const queries = [options.intent ?? "", ...(options.queries ?? [])].filter((query) => query.trim());
  const report = await reportRun(view, queries.length > 0 ? DIGEST_BESIDE_PASSAGES_BYTES : REPLY_BYTES, call);
  const parts = [report.status, ...report.body, ...(await passagesFor(report, queries, call))];
  const text = parts.filter(Boolean).join("\n") || "(no output)";
  recordReply(view.code.input ? "ctx_execute_file" : "ctx_execute", [report], text, call);
  return { text, failed: report.status !== undefined && view.outcome?.stoppedBy !== "caller" };
}

async function admitted(code: Code, options: Options, call: ToolCall): Promise<Omit<Start, "timeoutMs" | "signals">> {
  const host = await callerPermissions(call.workspace, call.caller);
  const source = code.input ? `file:${code.input.path}` : `execute:${code.language}`;
  const cwd = await workingFolder(options.cwd, call);
  await checkHostRules(code, host, cwd, call.workspace);
  return { code, host, cwd, source: code.language === "shell" ? code.text : source };
}

async function runToEnd(code: Code, options: Options, call: ToolCall): Promise<ToolReply> {
  const { workspace, signal, shutdown } = call;
  const timeoutMs = options.timeout ?? workspace.config.sandbox.timeoutMs;
  const request = await admitted(code, options, call);
  const { view, ended } = await start(workspace, { ...request, timeoutMs, signals: [signal, shutdown] });
  try {
    await ended;
    return await replyFor(view, options, call);
  } finally {
    closeRun(view.run);
  }
}

/** Waits up to `waitMs` for the job to end, and reports what it has printed since the last report. */
async function lookAt(job: BackgroundJob, waitMs: number, options: Options, call: ToolCall): Promise<ToolReply> {
  await Promise.race([
    job.ended,
    sleep(Math.min(waitMs, MAX_JOB_WAIT_MS), undefined, { signal: call.signal, ref: false }),
  ]);
  const view = { ...job.view };
  const reply = await replyFor(view, options, call);
  if (!view.outcome) {
    const how = `Call ctx_execute with job "${job.id}" for new output; add timeout to wait for the end, or stop: true.`;
    return { text: `Still running. ${how}\n${reply.text}`, failed: false };
  }
  forgetJob(job);
  return view.outcome.exitCode === 0 ? { ...reply, text: `Exit code: 0\n${reply.text}` } : reply;
}

async function runInBackground(code: Code, options: Options, call: ToolCall): Promise<ToolReply> {
  const { workspace, shutdown } = call;
  makeRoomForJob(workspace);
  const stop = new AbortController();
  const timeoutMs = workspace.config.sandbox.backgroundTimeoutMs;
  const started = await start(workspace, {
    ...(await admitted(code, options, call)),
    timeoutMs,
    signals: [stop.signal, shutdown],
  });
  const job = addJob(workspace, started, () => stop.abort());
  try {
    return await lookAt(job, options.timeout ?? FIRST_JOB_WAIT_MS, options, call);
  } catch (error) {
    job.stop(); // Nobody has its id.
    throw error;
  }
}

export function execute(args: ExecuteArguments, call: ToolCall): Promise<ToolReply> {
  if (args.job) {
    const job = findJob(call.workspace, args.job);
    if (args.stop) job.stop();
    return lookAt(job, args.stop ? MAX_JOB_WAIT_MS : (args.timeout ?? 0), args, call);
  }
  if (args.code === undefined)
    throw usageError("Invalid arguments. code: it is missing.", "Nothing was run. Give language and code.");
  const code = { language: languageNamed(args.language ?? "shell"), text: args.code };
  return args.background ? runInBackground(code, args, call) : runToEnd(code, args, call);
}

export async function executeFile(
  args: Options & { path: string; language: string; code: string },
  call: ToolCall,
): Promise<ToolReply> {
  const language = languageNamed(args.language);
  const path = (await readAccess(call.workspace, call.caller)).resolve(args.path);
  return runToEnd({ language, text: args.code, input: await inputFile(path, args.code) }, args, call);
}
