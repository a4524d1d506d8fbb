import { messageOf } from "../../../core/base/errors.ts";
import { tr } from "../../../core/base/language.ts";
import type { Timeline } from "../../api/timeline.ts";
import type { Member } from "../../sessions/family.ts";
import { statOf } from "../../sessions/files.ts";
import { FollowedFile, noteUnreadLines } from "../../sessions/follow.ts";
import { asCount } from "../../sessions/json.ts";
import type { RecordVisitor } from "../../sessions/json-lines.ts";
import { openLines } from "../../sessions/zstd-lines.ts";
import { readHeader } from "./header.ts";
import { RolloutParser } from "./parser.ts";
import { rolloutsNear } from "./rollouts.ts";
import { threadName } from "./titles.ts";

/** A thread's files, oldest first. It moves to a new one each time that the user goes back. */
export interface ThreadFiles {
  readonly earlier: readonly string[];
  readonly current: string;
}

/** One thread: the history that it was forked from, its earlier files, and the file that Codex appends to. */
export class Thread implements Member {
  readonly #id: string;
  readonly #findFiles: () => ThreadFiles;
  #files: ThreadFiles;
  #followed: FollowedFile<RolloutParser>;

  constructor(id: string, findFiles: () => ThreadFiles) {
    this.#id = id;
    this.#findFiles = findFiles;
    this.#files = findFiles();
    this.#followed = follow(this.#files, false);
    this.#settle();
  }

  get timeline(): Timeline {
    return this.#followed.timeline;
  }

  refresh(): boolean {
    const files = this.#findFiles();
    const hasMoved = files.current !== this.#files.current && statOf(files.current) !== undefined;
    if (hasMoved) {
      this.#followed = follow(files, false);
      this.#files = files;
    }
    const changed = hasMoved || this.#followed.refresh();
    if (changed) this.#settle();
    return changed;
  }

  callThatStarted(childId: string): string | undefined {
    return this.#followed.parser.activity.spawns.get(childId);
  }

  #settle(): void {
    if (this.#followed.parser.steps.isStale) this.#followed = follow(this.#files, true);
    this.#followed.parser.steps.flush();
    this.timeline.title = threadName(this.#id, this.#files.current) ?? this.timeline.title;
  }
}

function follow({ earlier, current }: ThreadFiles, hasUsage: boolean): FollowedFile<RolloutParser> {
  const createParser = (): RolloutParser => {
    const parser = new RolloutParser(hasUsage);
    inheritBase(parser, earlier[0] ?? current, new Set());
    earlier.forEach((path, at) => {
      readWhole(parser, path, (record, line) => parser.read(record, line));
      parser.revertTo(readHeader(earlier[at + 1] ?? current)?.base?.endOrdinal ?? 0);
    });
    return parser;
  };
  return new FollowedFile(current, createParser, openLines);
}

/** A fork's file holds none of the history before it, only the place in another file where that ends. */
function inheritBase(parser: RolloutParser, path: string, visited: Set<string>): void {
  const base = readHeader(path)?.base;
  if (!base || visited.has(base.rolloutId)) return;
  visited.add(base.rolloutId);
  const source = rolloutsNear(path).find((rollout) => rollout.rolloutId === base.rolloutId);
  if (!source) {
    noteMissingHistory(parser, base.rolloutId);
    return;
  }
  inheritBase(parser, source.path, visited);
  readWhole(parser, source.path, (record, line) => {
    if ((asCount(record.ordinal) ?? 0) < base.endOrdinal) parser.inherit(record, line);
  });
}

function readWhole(parser: RolloutParser, path: string, visit: RecordVisitor): void {
  const file = openLines(path);
  try {
    file.readNew(visit);
    noteUnreadLines(parser.timeline, file);
  } catch (error) {
    noteMissingHistory(parser, messageOf(error));
  }
}

function noteMissingHistory(parser: RolloutParser, which: string): void {
  const reason = tr(
    `The file with this thread's earlier history cannot be read (${which}), so that part shows as unrecorded.`,
    `无法读取此会话更早历史所在的文件（${which}），该部分显示为未记录。`,
  );
  parser.timeline.notices.set("historyMissing", reason);
  parser.history.builder.setGap("earlier history", { reason });
}
