// What the mod knows of the running session.
import { type FoldPrices, FoldSchedule } from "../../fold/schedule.ts";
import type { Engine } from "../../hosts/claude-code/fold/mod-api.ts";
import { ask } from "./ask.ts";
import { RecentWork } from "./recent-work.ts";

export interface ModSession {
  id: string;
  isOn: boolean;
  language: string;
  /** The model whose prices these are. */
  model: string;
  prices: FoldPrices | undefined;
  schedule: FoldSchedule;
  /** The model of the last request. A cache belongs to one model. */
  cachedModel: string;
  /** The context's size when the last turn ended, as the host gives it. It is 0 during a turn. */
  tokensAfterTurn: number;
  recent: RecentWork;
  foldedPaths: Set<string>;
  /** By agent, with "" for the main one: the deferred tools that a fold has unloaded. */
  toolsToLoad: Map<string, string[]>;
  /** The texts in which the latest fold kept what hooks had said. Empty after a summary. */
  keptContext: string[];
  /** How many times in a row the host did not compact when a fold was due. */
  refusals: number;
  /** After a failure no more folds are started, so that the session runs as it does without ctxkit. */
  hasFailed: boolean;
}

let session: ModSession | undefined;

/** The session as last seen, without a call to the host. */
export const knownSession = (): ModSession | undefined => session;

export async function currentSession($: Engine): Promise<ModSession> {
  const [id, model] = [await $.session.id(), await $.session.model()];
  if (session?.id === id && session.model === model) return session;
  const start = await ask($, "start", { model });
  const settings = { id, model, isOn: start !== undefined, language: start?.language ?? "en", prices: start?.prices };
  // Hooks that are under way hold the session, so a change of model updates it in place.
  if (session?.id === id) return Object.assign(session, settings);
  session = {
    ...settings,
    schedule: new FoldSchedule(start?.schedule),
    cachedModel: start?.lastModel ?? model,
    tokensAfterTurn: 0,
    recent: new RecentWork(),
    foldedPaths: new Set(),
    toolsToLoad: new Map([["", start?.toolsToLoad ?? []]]),
    keptContext: [],
    refusals: 0,
    hasFailed: false,
  };
  return session;
}

/** The host adds options to a name, as in `[1m]`, and providers add a prefix or a date. */
export function isCacheLost({ model, cachedModel }: ModSession): boolean {
  const bare = (name: string): string => name.replace(/^.*(?:\/|anthropic\.)|(?:[-@]\d{8}|-v\d+:|\[).*$/g, "");
  return bare(model) !== bare(cachedModel);
}
