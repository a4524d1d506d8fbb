import { cutEverywhereAt, type HostTraits } from "../traits.ts";

export const traits: HostTraits = {
  cuts: cutEverywhereAt(50_000),
  replaces: "all",
  rewrites: "never",
  sessionVariable: "DSH_SESSION_ID",
};
