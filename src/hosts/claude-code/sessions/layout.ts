// Where Claude Code keeps transcripts, now and in older versions.
import type { Dirent } from "node:fs";
import { basename, dirname, join } from "node:path";
import { resolveUserPath, userHome } from "../../../core/base/environment.ts";
import { asString } from "../../../core/base/json.ts";
import { entriesOf } from "../../sessions/files.ts";
import { peekStart } from "../../sessions/json-lines.ts";
import type { SessionLookup } from "../../sessions/reader.ts";

export const EXTENSION = ".jsonl";
const AGENT_PREFIX = "agent-";
/** Versions around 2.0 fill the cache at start-up by giving each kind of agent this prompt. */
export const WARMUP_PROMPT = "Warmup";
/** Some versions run their own chores as agents, with ids such as `acompact-1f2e3d`. */
const CHORES: readonly (readonly [string, string])[] = [
  ["acompact-", "compaction"],
  ["aprompt_suggestion-", "suggestion"],
];
const WORKTREE_INFIX = "--claude-worktrees-";

/** The folders that hold one folder of transcripts for each project. */
export function projectsFolders({ env, root }: SessionLookup): string[] {
  const home = userHome(env);
  const chosen = root ?? env.CLAUDE_CONFIG_DIR;
  // A few releases in 2025 used the XDG folder.
  const roots = chosen
    ? [resolveUserPath(chosen, ".", env)]
    : [join(home, ".claude"), join(env.XDG_CONFIG_HOME || join(home, ".config"), "claude")];
  return roots.map((folder) => (basename(folder) === "projects" ? folder : join(folder, "projects")));
}

export function projectFolders(lookup: SessionLookup): string[] {
  return projectsFolders(lookup).flatMap((projects) => entriesOf(projects).map((entry) => join(projects, entry.name)));
}

export function isAgentFile(name: string): boolean {
  return name.startsWith(AGENT_PREFIX) && name.endsWith(EXTENSION);
}

export function isTranscript(name: string): boolean {
  return name.endsWith(EXTENSION) && !isAgentFile(name);
}

export function agentIdOf(path: string): string {
  return basename(path, EXTENSION).slice(AGENT_PREFIX.length);
}

export function choreNamed(agentId: string): string | undefined {
  return CHORES.find(([prefix]) => agentId.startsWith(prefix))?.[1];
}

/** A project's folder, and those of the worktrees that the host made for it, between which a session can fork. */
export function foldersOfProject(folder: string): string[] {
  const projectOf = (name: string): string | undefined => name.split(WORKTREE_INFIX)[0];
  const names = entriesOf(dirname(folder)).map(({ name }) => name);
  const others = names.filter((name) => name !== basename(folder) && projectOf(name) === projectOf(basename(folder)));
  return [folder, ...others.map((name) => join(dirname(folder), name))];
}

export function transcriptsIn(folder: string): string[] {
  const names = entriesOf(folder).map((entry) => entry.name);
  return names.filter(isTranscript).map((name) => join(folder, name));
}

/** Finds the files of one session's subagents, as they appear. */
export class AgentFiles {
  readonly #folder: string;
  readonly #sessionId: string;
  /** Versions around 2.0 put every session's agents beside the transcripts; only a file's rows say whose it is. */
  readonly #ownerOf = new Map<string, string>();

  constructor(transcriptPath: string) {
    this.#folder = dirname(transcriptPath);
    this.#sessionId = basename(transcriptPath, EXTENSION);
  }

  list(): string[] {
    const beside = entriesOf(this.#folder).filter((entry) => isAgentFile(entry.name));
    const owned = beside.map((entry) => join(this.#folder, entry.name)).filter((path) => this.#owns(path));
    return [...agentFilesBelow(join(this.#folder, this.#sessionId, "subagents")), ...owned];
  }

  #owns(path: string): boolean {
    const owner = this.#ownerOf.get(path) ?? peekStart(path, (row) => asString(row.sessionId));
    if (owner !== undefined) this.#ownerOf.set(path, owner);
    return owner === this.#sessionId;
  }
}

/** Every subagent's file in a project's folder, by the id of its session. */
export function agentFilesIn(folder: string, entries: readonly Dirent[]): Map<string, string[]> {
  const bySession = new Map<string, string[]>();
  const add = (sessionId: string, paths: readonly string[]): void =>
    void bySession.set(sessionId, [...(bySession.get(sessionId) ?? []), ...paths]);
  for (const entry of entries) {
    if (entry.isDirectory()) add(entry.name, agentFilesBelow(join(folder, entry.name, "subagents")));
    else if (isAgentFile(entry.name)) {
      const path = join(folder, entry.name);
      add(peekStart(path, (row) => asString(row.sessionId)) ?? "", [path]);
    }
  }
  return bySession;
}

function agentFilesBelow(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (entry.isDirectory()) return agentFilesBelow(join(folder, entry.name));
    return isAgentFile(entry.name) ? [join(folder, entry.name)] : [];
  });
}
