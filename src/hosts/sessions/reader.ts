import type { Environment } from "../../core/base/environment.ts";
import type { HostId } from "../../core/base/host-id.ts";
import type { Config } from "../../core/config/settings.ts";
import type { Timeline } from "../api/timeline.ts";
import type { SessionBill } from "./bill.ts";

/** Where to look for a host's sessions. */
export interface SessionLookup {
  readonly env: Environment;
  readonly config: Config;
  /** The host's data folder, from `--root`. It beats the host's variable and its default. */
  readonly root?: string | undefined;
}

/** A session as a listing knows it, without having read it. */
export interface SessionRef {
  readonly host: HostId;
  readonly sessionId: string;
  /** The file or database that holds it. */
  readonly path: string;
  /** The project's directory. */
  readonly cwd: string | undefined;
  /** Epoch milliseconds. */
  readonly updatedAt: number;
  /** The size of a file that holds this session alone. A copy may keep a file's time, but seldom its size too. */
  readonly bytes?: number | undefined;
}

export interface OpenSession {
  /** The timeline usually grows in place. It is a new object after the host has rewritten its record. */
  readonly timeline: Timeline;
  /** Reads what the host has added, subagents included, and says whether anything changed. */
  refresh(): boolean;
  /** Releases a database. Bodies cannot be read afterwards. */
  close?(): void;
}

/**
 * How one host's sessions are found and read. Nothing here writes to the host's data. A missing
 * folder has no sessions; a record that is partly unreadable gives the rest, with a notice.
 */
export interface SessionReader {
  readonly host: HostId;
  /** The folders that `list` looks in, to tell a person who has no sessions. */
  folders(lookup: SessionLookup): string[];
  /** Main conversations only, in any order. It must stay quick with thousands. */
  list(lookup: SessionLookup): SessionRef[];
  /** The session with exactly this id, without the cost of `list` where the host allows. */
  find(sessionId: string, lookup: SessionLookup): SessionRef | undefined;
  /** The session in this file, if the file is in this host's format, wherever it now lies. */
  recognise(path: string, lookup: SessionLookup): SessionRef | undefined;
  /** A title from a quick look. It is asked only for the sessions that a listing shows. */
  titleOf(session: SessionRef, lookup: SessionLookup): string | undefined;
  /** Reads the session so far. Throws a `CtxkitError` only when nothing can be read. */
  open(session: SessionRef, lookup: SessionLookup): OpenSession;
  /**
   * Adds to `bill` what the record has gained since its cursor, with the figures that `open` would give. It is only a
   * shortcut: a host without it is read through `open`. Calls copied from another session may be included.
   */
  scanUsage?(session: SessionRef, lookup: SessionLookup, bill: SessionBill): void;
}
