import { type RefObject, useEffect, useEffectEvent } from "react";

const TAB_STOP = '[data-tile][tabindex="0"]';

/**
 * Keeps the keyboard within reach of the graph. When the focused card leaves the page, the tab stop
 * takes over. While nothing has the focus, an arrow key enters the graph, and `onEnter` is told.
 */
export function useKeptFocus(region: RefObject<HTMLElement | null>, onEnter: () => void): void {
  const enter = useEffectEvent(onEnter);
  useEffect(() => {
    const graph = region.current;
    if (!graph) return;
    const stopped = new AbortController();
    const { signal } = stopped;
    const focusTabStop = () =>
      graph.querySelector<HTMLElement>(TAB_STOP)?.focus({ preventScroll: true });
    let last: EventTarget | null = null;
    const remember = ({ target }: Event) => {
      last = target;
    };
    document.addEventListener("focusin", remember, { signal });
    document.addEventListener("pointerdown", remember, { signal });
    const watcher = new MutationObserver(() => {
      const isLost = last instanceof HTMLElement && last.dataset.tile && !last.isConnected;
      if (isLost && document.activeElement === document.body) focusTabStop();
    });
    watcher.observe(graph, { childList: true, subtree: true, attributeFilter: ["tabindex"] });
    document.addEventListener(
      "keydown",
      (event) => {
        const isModified = event.altKey || event.ctrlKey || event.metaKey;
        if (event.target !== document.body || !event.key.startsWith("Arrow") || isModified) return;
        event.preventDefault();
        focusTabStop();
        enter();
      },
      { signal },
    );
    return () => {
      stopped.abort();
      watcher.disconnect();
    };
  }, [region]);
}
