import { type ReactNode, useSyncExternalStore } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import "./workbench.css";

const narrow = matchMedia("(max-width: 1080px)");

function subscribe(onChange: () => void) {
  narrow.addEventListener("change", onChange);
  return () => narrow.removeEventListener("change", onChange);
}

interface Props {
  sidebar?: ReactNode;
  /** Beside the graph, or below it in a narrow window. */
  code: ReactNode;
  children: ReactNode;
}

export function Panes({ sidebar, code, children }: Props) {
  const isNarrow = useSyncExternalStore(subscribe, () => narrow.matches);
  const orientation = isNarrow ? "vertical" : "horizontal";
  const remembered = useDefaultLayout({
    id: `panes-${orientation}`,
    panelIds: code ? ["graph", "code"] : ["graph"],
    onlySaveAfterUserInteractions: true,
  });
  return (
    <div className="panes">
      {sidebar && <div className="sidebar">{sidebar}</div>}
      <Group
        orientation={orientation}
        defaultLayout={remembered.defaultLayout}
        onLayoutChanged={remembered.onLayoutChanged}
      >
        <Panel id="graph" className="pane" minSize="20%">
          {children}
        </Panel>
        {code && (
          <>
            <Separator className="separator" aria-label="Resize the code pane" />
            <Panel id="code" className="pane" defaultSize="41%" minSize="15%">
              {code}
            </Panel>
          </>
        )}
      </Group>
    </div>
  );
}
