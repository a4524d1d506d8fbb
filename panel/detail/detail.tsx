import type { JSX } from "preact";
import { usePanel } from "../state/panel.ts";
import { EventSheet } from "./event.tsx";
import { ItemSheet } from "./item.tsx";

/** The open item or, behind it, the open event. */
export function Detail(): JSX.Element | null {
  const { item, event } = usePanel().selection;
  if (item !== undefined) return <ItemSheet key={item} id={item} />;
  return event === undefined ? null : <EventSheet key={event} id={event} />;
}
