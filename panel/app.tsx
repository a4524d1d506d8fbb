import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Conversation } from "./conversation.tsx";
import type { Appearance, Door } from "./doors/door.ts";
import { Header } from "./header.tsx";
import { tr } from "./language.ts";
import { MemoryPage } from "./memory/page.tsx";
import { Awaited } from "./parts/states.tsx";
import { NoSessions, SessionRail, useSessionList } from "./sessions.tsx";
import { PanelContext, usePanel } from "./state/panel.ts";
import { useSelection } from "./state/selection.ts";

interface AppProps {
  door: Door;
  onAppearance(appearance: Appearance): void;
}

export function App({ door, onAppearance }: AppProps): JSX.Element {
  const [selection, select] = useSelection(!door.isEmbedded);
  return (
    <PanelContext.Provider value={{ door, selection, select }}>
      <Shell onAppearance={onAppearance} />
    </PanelContext.Provider>
  );
}

function Shell({ onAppearance }: Pick<AppProps, "onAppearance">): JSX.Element {
  const { door, selection, select } = usePanel();
  const [isRailOpen, setRailOpen] = useState(false);
  const [list, showMore] = useSessionList();
  const start = list.answer?.start;
  const { host, session, agent, page } = selection;
  const isChosen = !door.hasSessionList || Boolean(host && session);
  useEffect(() => {
    if (!isChosen && start) select(start);
  }, [isChosen, start, select]);

  const controls = { onAppearance, onOpenRail: () => setRailOpen(true) };
  const isMemory = page === "memory" && door.hasMemory;
  return (
    <div class="shell">
      {door.hasSessionList && (
        <SessionRail list={list} showMore={showMore} isOpen={isRailOpen} onClose={() => setRailOpen(false)} />
      )}
      {isChosen && !isMemory ? (
        <Conversation key={[host, session, agent].join("/")} controls={controls} />
      ) : (
        <div class="column">
          <Header title={isMemory ? tr("Memory", "记忆") : "ctxkit"} controls={controls} />
          <main>
            {isMemory ? (
              <MemoryPage />
            ) : (
              <Awaited of={list}>{(found) => !found.start && <NoSessions list={found} />}</Awaited>
            )}
          </main>
        </div>
      )}
    </div>
  );
}
