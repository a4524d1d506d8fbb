// The compressor with its side effects: every door that shows a digest gets it here.
import { refOf } from "../originals/ref.ts";
import { saveOriginal } from "../originals/save.ts";
import { recordSaving } from "../originals/savings.ts";
import { invocationOf } from "../shell/invocation.ts";
import { parseCommandLine } from "../shell/parse.ts";
import { decodeText, detectEncoding } from "../text/decode.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Call } from "./call.ts";
import { compress } from "./compress.ts";
import { loadProfiles } from "./profiles/load.ts";
import { LARGEST_SHORTENED_BYTES, SMALLEST_SHORTENED_BYTES } from "./sizes.ts";

export interface ShortenRequest {
  /** Bytes may be in any encoding. They are stored as they are. */
  output: Uint8Array | string;
  /** Leave it out for output of unknown origin. */
  call?: Call;
  sessionId?: string;
  /** A hard limit for the digest, of 500 or more. Longer text gets a digest whatever its intent. */
  maxBytes?: number;
  /** The name to file the saving under, and the original too if there is no `call`. */
  tool?: string;
  /** How much of the output the host would have shown. By default, all of it. */
  wouldShowBytes?: number;
}

export interface Shortened {
  text: string;
  ref: string;
}

/** Undefined for what could not come back as it was: binary data, and strings that UTF-8 cannot hold. */
function textOf(output: Uint8Array | string): string | undefined {
  if (typeof output === "string") return /\p{Surrogate}/u.test(output) ? undefined : output;
  const encoding = detectEncoding(output);
  return encoding && decodeText(output, encoding);
}

/** The ledger's name for a call. A command is known by its program alone, since arguments may hold secrets. */
function toolOf(call: Call | undefined): string {
  if (call?.kind !== "shell") return call ? `${call.server}/${call.tool}` : "other";
  const { commands } = parseCommandLine(call.command);
  const programs = commands.filter(({ words }) => words.length > 0).map(({ words }) => invocationOf(words).program);
  return programs.find((program) => !["cd", "export", "echo", "source", "."].includes(program)) ?? "shell";
}

/** Like `shorten`, for a caller that makes one reply of several digests and records the saving itself. */
export async function storeDigest(workspace: Workspace, request: ShortenRequest): Promise<Shortened | undefined> {
  const { output, call, sessionId, maxBytes, tool } = request;
  const bytes = Buffer.byteLength(output);
  if (bytes < SMALLEST_SHORTENED_BYTES || bytes > LARGEST_SHORTENED_BYTES) return undefined;
  try {
    const original = textOf(output);
    if (original === undefined) return undefined;
    const ref = refOf(output);
    const text = compress({ text: original, call, ref, profiles: await loadProfiles(workspace), maxBytes });
    if (text === undefined) return undefined;
    const source = call?.kind === "shell" ? call.command : (tool ?? toolOf(call));
    saveOriginal(workspace, output, { source, sessionId });
    return { text, ref };
  } catch (error) {
    // A digest without its stored original would lose data, so on any failure the original goes through.
    if (workspace.env.CTXKIT_DEBUG) console.error(error);
    return undefined;
  }
}

/**
 * What the model should see in place of `output`, or undefined if the output should go through as it is.
 * The original is stored before its reference is returned, and the saving is recorded. It never rejects.
 */
export async function shorten(workspace: Workspace, request: ShortenRequest): Promise<Shortened | undefined> {
  const shortened = await storeDigest(workspace, request);
  if (!shortened) return undefined;
  recordSaving(workspace, {
    tool: request.tool ?? toolOf(request.call),
    wouldShowBytes: request.wouldShowBytes ?? Buffer.byteLength(request.output),
    shownBytes: Buffer.byteLength(shortened.text),
    ref: shortened.ref,
    sessionId: request.sessionId,
  });
  return shortened;
}
