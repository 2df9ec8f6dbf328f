import { useEffect, useMemo, useState } from "react";
import { COLOURS, type Colours, colourOf, forcedColours } from "../theme/colours";
import { useTheme } from "../theme/theme";
import { forgetWidths } from "./text";

const FORCED = "(forced-colors: active)";

/** The colours to paint in. A new object whenever a canvas needs painting again. */
export function useColours(): Colours {
  const theme = useTheme();
  const [changes, setChanges] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    const notice = () => {
      forgetWidths();
      setChanges((count) => count + 1);
    };
    const { signal } = stop;
    const queries = [FORCED, "(prefers-color-scheme: dark)", `(resolution: ${devicePixelRatio}x)`];
    for (const query of queries) matchMedia(query).addEventListener("change", notice, { signal });
    document.fonts.addEventListener("loadingdone", notice, { signal });
    return () => stop.abort();
  }, [changes]);
  return useMemo(
    () =>
      matchMedia(FORCED).matches
        ? forcedColours(system("Canvas"), system("CanvasText"), system("Highlight"))
        : { ...COLOURS[theme] },
    [theme, changes],
  );
}

function system(name: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.cssText = `forced-color-adjust: none; color: ${name}`;
  const channels = getComputedStyle(probe).color.match(/[\d.]+/g) ?? [];
  probe.remove();
  return colourOf(channels.slice(0, 3).map(Number));
}
