/** What the rows of every SQL store have in common. */
import type { Source } from "../records.ts";
import type { Indexed, Job } from "./store.ts";

type Optional = "session" | "speaker" | "host" | "branch";

export type SourceColumns = Omit<Source, Optional | "position" | "outdated"> &
  Record<Optional, string | null> & { outdated: number | boolean; terms: string };

export type JobColumns = Pick<Job, "cursor" | "failures"> &
  Record<"dueAt" | "lastError" | "leasedUntil", string | null>;

export const splitTerms = (terms: string): string[] => (terms ? terms.split(" ") : []);

export function sourceOfRow(row: SourceColumns, position: number): Indexed<Source> {
  return {
    position,
    key: row.key,
    text: row.text,
    speaker: row.speaker ?? undefined,
    host: row.host ?? undefined,
    session: row.session ?? undefined,
    branch: row.branch ?? undefined,
    turn: row.turn,
    time: row.time,
    author: row.author,
    outdated: Boolean(row.outdated),
    terms: splitTerms(row.terms),
  };
}

/** A job that has no row has not begun. */
export function jobOfRow(row: JobColumns | undefined): Job {
  return {
    cursor: row?.cursor ?? 0,
    failures: row?.failures ?? 0,
    dueAt: row?.dueAt ?? undefined,
    lastError: row?.lastError ?? undefined,
    leasedUntil: row?.leasedUntil ?? undefined,
  };
}
