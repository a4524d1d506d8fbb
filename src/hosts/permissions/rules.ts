// What a host's own permission settings say, in words that every host shares.
import type { Environment } from "../../core/base/environment.ts";
import type { PathRule } from "../../core/path-rules.ts";
import type { ShellSyntax } from "../../core/shell/command-line.ts";
import type { Caller } from "../api/hook-event.ts";

export interface Ruling {
  /** `allow` means that the host would run the line with no prompt. Any doubt makes it `unknown`. */
  verdict: "allow" | "ask" | "deny" | "unknown";
  /** The rule that decided, and its file. Absent when the host's mode did, or nothing. */
  rule?: string;
}

/** Commands that the user has denied, or wants to be asked about. */
export interface RestrictedCommand {
  verdict: "ask" | "deny";
  /** The rule as the user wrote it, and its file. */
  source: string;
  /** Words joined by spaces, where `*` is any text and a final ` *` may be none. */
  pattern: string;
}

export interface HostPermissions {
  /** The strictest part of a chain decides. */
  judge(line: string, syntax?: ShellSyntax): Ruling;
  /** For holding the rules against code that `judge` cannot read. Absent for a host with no rules on commands. */
  restrictedCommands?: RestrictedCommand[];
  /** What the host opens to this session outside the project, such as folders that the user has added. */
  readable?: string[];
  unreadable: PathRule[];
  unwritable: PathRule[];
  /** Hosts that may not be fetched from, in lower case. `*` stands for any characters. */
  deniedDomains: string[];
  isReadOnly: boolean;
  /** Whether the host confines the commands of its own shell tool. */
  isSandboxed?: boolean;
  /** Settings that could not be understood. They may hold any rule, so nothing runs while there is one. */
  problems: string[];
}

export interface PermissionQuery {
  env: Environment;
  cwd: string;
  projectRoot: string;
  caller: Caller;
}

export interface PermissionsReader {
  /** Reads every settings layer afresh. It does not throw for a broken file: see `problems`. */
  read(query: PermissionQuery): HostPermissions;
}
