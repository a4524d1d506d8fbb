// Rewrites the files of a host's data folder, keeping each as valid as the host left it.
import { createHash } from "node:crypto";
import { zstdCompressSync, zstdDecompressSync } from "node:zlib";

function sortKeys(_key, value) {
  const isRecord = value !== null && typeof value === "object" && !Array.isArray(value);
  return isRecord ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

function hashMessage(message) {
  const canonical = JSON.stringify({ ...message, content: blocksOf(message.content) }, sortKeys);
  return createHash("sha256").update(canonical).digest("hex");
}

/** Claude Code lists a request's messages by hash. These are the messages that its rows spell out. */
function hashedMessages(rows) {
  const replies = new Map();
  const userMessages = [];
  let pending = [];
  for (const { type, message } of rows) {
    if (type === "assistant") {
      replies.set(message.id, [...(replies.get(message.id) ?? []), ...message.content]);
      pending = [];
    } else if (type === "user") {
      pending = [...pending, ...blocksOf(message.content)];
      userMessages.push({ role: "user", content: pending });
    }
  }
  return [
    ...rows.filter((row) => row.type === "api-request-blob").map((row) => row.message),
    ...[...replies.values()].map((content) => ({ role: "assistant", content })),
    ...userMessages,
  ];
}

function rewriteRows(bytes, rewriter) {
  const rows = String(bytes)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const newHashes = new Map(
    hashedMessages(rows).map((message) => [hashMessage(message), hashMessage(rewriter.rewrite(message))]),
  );
  const lost = rows.flatMap((row) => (row.type === "api-request" ? row.tail : [])).find((hash) => !newHashes.has(hash));
  if (lost) throw new Error(`No row of the transcript gives the message ${lost}.`);
  const text = rows.map((row) => `${JSON.stringify(rewriter.rewrite(row))}\n`).join("");
  return text.replace(/\b[0-9a-f]{64}\b/g, (hash) => newHashes.get(hash) ?? hash);
}

/** dsh appends one zstd frame for each batch of rows. */
function* framesOf(bytes) {
  let offset = 0;
  while (offset < bytes.length) {
    const { buffer, engine } = zstdDecompressSync(bytes.subarray(offset), { info: true });
    offset += engine.bytesWritten;
    yield buffer;
  }
}

export function rewriteStoredFile(name, bytes, rewriter) {
  if (name.endsWith(".zstd")) {
    return Buffer.concat([...framesOf(bytes)].map((frame) => zstdCompressSync(rewriteRows(frame, rewriter))));
  }
  return /\.jsonl?$/.test(name) ? rewriteRows(bytes, rewriter) : rewriter.rewrite(String(bytes));
}
