// The figures that ctxkit keeps of every session, in usage.db. See its schema for what each table holds.
import { quickHash } from "../../core/base/hash.ts";
import type { Database, PreparedStatement } from "../../core/store/driver.ts";
import { transaction } from "../../core/store/transaction.ts";
import { type BilledCall, digitsOf, type SessionBill } from "../../hosts/sessions/bill.ts";
import type { SessionRef } from "../../hosts/sessions/reader.ts";
import type { Listings } from "../../sessions/ledger/prices.ts";
import { amountsWith } from "./amounts.ts";
import type { Total } from "./totals.ts";

/** A price that changes with the time of day gains a listing for every half hour, and only the latest are of use. */
const MAX_LISTINGS = 200;

export interface KeptSession {
  host: string;
  sessionId: string;
  project: string;
}

export type KeptTotal = KeptSession & Total;
type RecordName = Pick<SessionRef, "host" | "sessionId" | "path">;

/** How a session's calls become its totals, and a name that changes whenever the result would. */
export interface Pricing {
  name: string;
  totalsOf(host: string, calls: Iterable<BilledCall>, copies: ReadonlySet<BilledCall>): Total[];
}

export const recordKey = ({ host, sessionId, path }: RecordName): string => `${host} ${sessionId} ${path}`;

export class UsageStore {
  readonly #db: Database;
  readonly #statements = new Map<string, PreparedStatement<unknown>>();

  constructor(db: Database) {
    this.#db = db;
  }

  /** What each record looked like when it was last read, by `recordKey`. */
  stamps(): Map<string, string | null> {
    return this.#pairs(
      "SELECT host || ' ' || session_id || ' ' || path AS key, stamp AS value FROM records JOIN sessions ON id = session",
    );
  }

  billOf({ host, sessionId, path }: RecordName): SessionBill {
    const row = this.#prepare<{ calls: string; cursor: string | null }>(
      `SELECT calls, cursor FROM sessions LEFT JOIN records ON session = id AND path = ?
         WHERE host = ? AND session_id = ?`,
    ).get(path, host, sessionId);
    return { calls: new Map(row && JSON.parse(row.calls)), cursor: row?.cursor ? JSON.parse(row.cursor) : undefined };
  }

  /** A session stays in the project that it was first seen in, since its worktree may be deleted later. */
  save(record: RecordName & KeptSession & { stamp: string | null }, bill: SessionBill, pricing: Pricing): void {
    const { host, sessionId, project, path, stamp } = record;
    transaction(this.#db, () => {
      const { id } = this.#prepare<{ id: number }>(
        `INSERT INTO sessions (host, session_id, project_id, priced_with, calls) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET calls = excluded.calls, priced_with = excluded.priced_with,
             project_id = iif(project_id = '', excluded.project_id, project_id)
           RETURNING id`,
      ).all(host, sessionId, project, pricing.name, JSON.stringify([...bill.calls]))[0] as { id: number };
      this.#prepare("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)").run(
        id,
        path,
        stamp,
        JSON.stringify(bill.cursor) ?? null,
      );
      this.#writeTotals(id, host, bill.calls, pricing);
    });
  }

  /** The sessions whose totals were made with other prices. */
  pricedOtherwise(name: string): number[] {
    const rows = this.#prepare<{ id: number }>("SELECT id FROM sessions WHERE priced_with != ?").all(name);
    return rows.map(({ id }) => id);
  }

  reprice(id: number, pricing: Pricing): void {
    transaction(this.#db, () => {
      const [row] = this.#prepare<{ host: string; calls: string }>(
        "UPDATE sessions SET priced_with = ? WHERE id = ? RETURNING host, calls",
      ).all(pricing.name, id);
      if (row) this.#writeTotals(id, row.host, new Map(JSON.parse(row.calls)), pricing);
    });
  }

  /** The time of each session's last request, by its id. */
  lastTimes(): Map<string, number> {
    return this.#pairs(
      "SELECT session_id AS key, max(last_at) AS value FROM sessions JOIN totals ON session = id GROUP BY key",
    );
  }

  /** Oldest first: of these sessions, or of all. */
  totals(sessionIds?: readonly string[]): KeptTotal[] {
    const sessions = this.#prepare<{ json: string }>(
      `SELECT json_array(host, session_id, project_id,
         json_group_array(json_array(first_at, last_at, model, branch, json(amounts)))) AS json
       FROM sessions JOIN totals ON session = id
       WHERE ? OR session_id IN (SELECT value FROM json_each(?)) GROUP BY id`,
    );
    const totals: KeptTotal[] = [];
    for (const { json } of sessions.iterate(Number(!sessionIds), JSON.stringify(sessionIds ?? []))) {
      const [host, sessionId, project, rows] = JSON.parse(json);
      for (const [firstAt, lastAt, model, branch, amounts] of rows) {
        totals.push({ host, sessionId, project, firstAt, lastAt, model, branch, amounts: amountsWith(amounts) });
      }
    }
    return totals.sort((a, b) => a.firstAt - b.firstAt);
  }

  listings(pricingName: string): Listings {
    const row = this.#prepare<{ answers: string }>("SELECT answers FROM listings WHERE priced_with = ?").get(
      pricingName,
    );
    return row ? JSON.parse(row.answers) : [];
  }

  keepListings(pricingName: string, listings: Listings): void {
    transaction(this.#db, () => {
      this.#db.exec("DELETE FROM listings");
      this.#prepare("INSERT INTO listings VALUES (?, ?)").run(
        pricingName,
        JSON.stringify(listings.slice(-MAX_LISTINGS)),
      );
    });
  }

  /** The drivers take far longer over a column than JSON.parse does, so here and in `totals`, many come as one. */
  #pairs<Value>(query: string): Map<string, Value> {
    const row = this.#prepare<{ json: string }>(
      `SELECT json_group_array(json_array(key, value)) AS json FROM (${query})`,
    ).get();
    return new Map(row && JSON.parse(row.json));
  }

  /** A statement holds memory that no garbage collection is prompted by, so thousands of sessions share each. */
  #prepare<Row = unknown>(sql: string): PreparedStatement<Row> {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement as PreparedStatement<Row>;
  }

  #writeTotals(id: number, host: string, calls: SessionBill["calls"], pricing: Pricing): void {
    const totals = pricing.totalsOf(host, calls.values(), this.#claim(id, host, calls));
    this.#prepare("DELETE FROM totals WHERE session = ?").run(id);
    const insert = this.#prepare("INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?)");
    for (const { firstAt, lastAt, model, branch, amounts } of totals) {
      insert.run(id, firstAt, lastAt, model, branch, JSON.stringify(amounts));
    }
  }

  /** Returns the calls that belong to another session. Some gateways reuse ids, so a copy also has the same time. */
  #claim(session: number, host: string, calls: SessionBill["calls"]): Set<BilledCall> {
    const copies = new Set<BilledCall>();
    const byName = new Map<string, BilledCall>();
    calls.forEach((call, id) => {
      if (call.isCopy) copies.add(call);
      // With the time first, a session's claims lie together, and few pages are written.
      else byName.set(`${digitsOf(call.time)} ${quickHash(host + id)}`, call);
    });
    const names = JSON.stringify([...byName.keys()]);
    const claim = this.#prepare("INSERT OR IGNORE INTO claims SELECT value, ? FROM json_each(?)");
    if (claim.run(session, names).changes === byName.size) return copies;
    const taken = this.#prepare<{ call: string }>(
      "SELECT call FROM json_each(?) CROSS JOIN claims ON call = value WHERE session != ?",
    );
    for (const { call } of taken.all(names, session)) copies.add(byName.get(call) as BilledCall);
    return copies;
  }
}
