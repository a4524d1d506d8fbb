// The fixed part is what a host sends before the conversation begins. A host says whose each piece of it is, what
// counts as using that owner, and which settings take it out.
import type { SettingEdit } from "../settings/edits.ts";
import type { Site } from "../settings/host-settings.ts";
import type { Item } from "./timeline.ts";

/** `tool` is one of the host's own tools, and `host` is the rest of what the host sends. */
export type OwnerKind = "plugin" | "skill" | "agent" | "server" | "tool" | "instructions" | "hook" | "host";

export interface Owner {
  kind: OwnerKind;
  name: string;
  /** The plugin that brought it. */
  plugin?: string | undefined;
  /** The name under which its uses are counted, if that is not `name`. */
  usedAs?: string | undefined;
}

/** One owner's part of an item. */
export interface Share extends Owner {
  text: string;
  /** The host left the description out for lack of room, and will put it back when there is room. */
  isShortened?: boolean;
}

/** How a host sends only a tool's name, until the model loads its definition. */
export interface Deferral {
  /** The tool that loads the others, and what it adds to a request with its notice. Without it, nothing is deferred. */
  searchTool: string;
  searchTokens: number;
  /** The host's own tools that it defers. */
  builtInTools: readonly string[];
  deferServer(site: Site, name: string): SettingEdit[];
  /** None unless a setting is what keeps the search off, and the provider is known to support it. */
  switchSearchOn(site: Site): SettingEdit[];
}

export interface FixedPartAdapter {
  /** The parts of an injected text that belong to someone other than the host. `text` is read on demand. */
  sharesOf(item: Item, text: () => string): Share[];
  /** The skills, agents and plugins that a call or an injected text puts to use. */
  usesIn(item: Item, text: () => string): Owner[];
  /** For a host whose servers' names tell their plugin. */
  pluginOfServer?(server: string): string | undefined;
  /**
   * The edits that take an owner out of requests: in the site's project, or everywhere. None if no setting does, or if
   * the owner may be doing work that no session records.
   */
  switchOff(site: Site, owner: Owner, scope: "project" | "everywhere"): SettingEdit[];
  deferral?: Deferral;
  /** For a host that lets the user choose between a cache of five minutes and one of an hour. */
  setCacheLifetime?(site: Site, lifetime: "short" | "long"): SettingEdit[];
  /** For a host that cannot fold, but can compact sooner. None if the user has a lower limit. */
  setCompactionLimit?(site: Site, tokens: number): SettingEdit[];
}

/** A plugin's skills and agents are named `plugin:name`, and may be called by the name alone. */
export function qualifiedOwner(kind: OwnerKind, name: string): Owner {
  const parts = name.split(":");
  return { kind, name, plugin: parts.length > 1 ? parts[0] : undefined, usedAs: parts.at(-1) };
}

/** Hosts replace a server's other characters when they put its name in a tool's. */
export const plainServerName = (name: string): string => name.replace(/[^A-Za-z0-9]/g, "_");

/** The skills and plugins whose files a text names: reading one, or running its script, is a use. */
export function ownersOfPaths(text: string): Owner[] {
  const named = (kind: OwnerKind, pattern: RegExp): Owner[] =>
    Array.from(text.matchAll(pattern), ([, name = ""]) => ({ kind, name }));
  return [
    ...named("skill", /\bskills[\\/]+([\p{L}\d_.-]+)/gu),
    ...(text.includes("SKILL.md") ? named("skill", /[\\/]([\p{L}\d_.-]+)[\\/]+SKILL\.md/gu) : []),
    ...named("plugin", /\bplugins[\\/]+cache[\\/]+[\w.-]+[\\/]+([\w.-]+)/g),
  ];
}
