import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { SessionUpdate } from "../../src/panel-server/protocol.ts";
import type { Door } from "../doors/door.ts";
import type { Select, Selection } from "./selection.ts";

export interface Panel {
  door: Door;
  selection: Selection;
  select: Select;
}

export const PanelContext = createContext<Panel | undefined>(undefined);
export const UpdateContext = createContext<SessionUpdate | undefined>(undefined);

export function usePanel(): Panel {
  return useContext(PanelContext) as Panel;
}

/** The conversation on show. Only for the parts that are rendered once it has loaded. */
export function useUpdate(): SessionUpdate {
  return useContext(UpdateContext) as SessionUpdate;
}
