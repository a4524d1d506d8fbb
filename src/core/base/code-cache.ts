// Half of a hook's own time goes into compiling the same code again. Node 20 has no cache for that, and the one in
// later versions leaves out the functions that were compiled on first call, which are most of them.
import { isAscii } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";

export const codeCacheFolder = (home: string): string => join(home, "cache", "code");

/** V8 only compares the source's length, so the name must change whenever the file does. */
function cacheNameOf(chunk: string): string {
  const { size, ctimeMs } = statSync(chunk);
  return [basename(chunk), size, ctimeMs, process.version, process.arch].join("-");
}

const SEAL_BYTES = 4;
const SEAL_STRIDE_BYTES = 64;
/** A prime that keeps every step a small integer, which V8 need not allocate. */
const SEAL_MODULUS = 16_777_213;

/**
 * V8 trusts cached code, and aborts the process on the holes that a power cut leaves in a file. A hole is whole
 * sectors, so a sample of the bytes finds it, at a fraction of a checksum's cost.
 */
function sealOf(code: Buffer): Buffer {
  let sum = code.length;
  for (let at = 0; at < code.length; at += SEAL_STRIDE_BYTES) sum = (sum * 31 + (code[at] ?? 0)) % SEAL_MODULUS;
  return Buffer.from(Int32Array.of(sum).buffer);
}

function readCached(file: string): Buffer | undefined {
  try {
    const sealed = readFileSync(file);
    const code = sealed.subarray(0, -SEAL_BYTES);
    return sealOf(code).equals(sealed.subarray(-SEAL_BYTES)) ? code : undefined;
  } catch {
    return undefined; // Missing or unreadable: the chunk is compiled as usual.
  }
}

const MODULE_START = Buffer.from("(function (exports, require, module, __filename, __dirname) {");
const MODULE_END = Buffer.from("\n})");

/**
 * The build makes nearly every chunk ASCII, which needs no decoding. It is wrapped as bytes, because a second copy of
 * the string would bring on a garbage collection that a hook otherwise ends without.
 */
function readModule(chunk: string): string {
  const bytes = Buffer.concat([MODULE_START, readFileSync(chunk), MODULE_END]);
  return bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
}

function save(file: string, script: Script): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    const code = script.createCachedData();
    writeFileSync(`${file}.${process.pid}`, Buffer.concat([code, sealOf(code)]));
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A full or read-only folder costs only speed.
  }
}

/**
 * Has `require` load the bundle's chunks through a cache of compiled code. The function returned ends that, and
 * saves what was not cached yet. Where ctxkit has stored nothing so far, it stores nothing either.
 * A cache holds the functions that its first run called, so a program that calls others gives its own `prefix`.
 * One that `mayCreateHome` has its code saved by the run that does.
 */
export function cacheCompiledCode(home: string, { prefix = "", mayCreateHome = false } = {}): () => void {
  if (!mayCreateHome && !existsSync(home)) return () => undefined;
  const unsaved = new Map<string, Script>();
  let isCaching = true;

  function run(module: NodeJS.Module, chunk: string): void {
    const file = join(codeCacheFolder(home), prefix + cacheNameOf(chunk));
    const cachedData = readCached(file);
    const script = new Script(readModule(chunk), { filename: chunk, cachedData });
    if (!cachedData || script.cachedDataRejected) unsaved.set(file, script);
    const folder = dirname(chunk);
    const requireHere = (id: string): unknown => (id.startsWith(".") ? load(join(folder, id)) : require(id));
    script.runInThisContext()(module.exports, requireHere, module, chunk, folder);
  }

  /** Chunks name each other exactly, so Node's search for a module, which costs as much as loading it, is skipped. */
  function load(chunk: string): unknown {
    const known = require.cache[chunk];
    if (known) return known.exports;
    if (!isCaching) return require(chunk);
    const module = { id: chunk, exports: {}, loaded: true } as NodeJS.Module;
    require.cache[chunk] = module;
    run(module, chunk);
    return module.exports;
  }

  require.extensions[".cjs"] = run;
  return () => {
    isCaching = false;
    delete require.extensions[".cjs"];
    if (unsaved.size === 0 || !existsSync(home)) return;
    for (const [file, script] of unsaved) save(file, script);
  };
}
