import { render } from "preact";
import type { Boot } from "../src/panel-server/protocol.ts";
import { App } from "./app.tsx";
import type { Appearance, Door } from "./doors/door.ts";
import { fileDoor } from "./doors/file.ts";
import { httpDoor } from "./doors/http.ts";
import { chooseLanguage, languageOf } from "./language.ts";

const boot: Boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
const root = document.body.appendChild(document.createElement("div"));
let door: Door | undefined;

async function openDoor(): Promise<Door> {
  if (boot.door === "http") return httpDoor(boot);
  if (boot.door === "file") return fileDoor(boot.snapshot);
  // The SDK builds its schemas as it loads, which the other doors need not wait for.
  return (await import("./doors/mcp.ts")).mcpDoor(show);
}

function show({ language, theme }: Appearance): void {
  if (language) chooseLanguage(language);
  if (theme) document.documentElement.dataset.theme = theme;
  if (door) render(<App door={door} onAppearance={show} />, root);
}

const asked = new URLSearchParams(location.search);
show({
  language: languageOf(asked.get("lang") ?? boot.language),
  theme: (["light", "dark"] as const).find((theme) => theme === asked.get("theme")),
});
void openDoor().then((opened) => {
  door = opened;
  show({});
});
