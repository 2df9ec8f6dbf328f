/** Where the graph, the sidebar, the code and the inspector go, at each width of the window. */

import { type ReactNode, useSyncExternalStore } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useView } from "../useView";
import { Split } from "./Split";
import "./workbench.css";

const narrow = matchMedia("(max-width: 1080px)");

function subscribe(onChange: () => void) {
  narrow.addEventListener("change", onChange);
  return () => narrow.removeEventListener("change", onChange);
}

interface Props {
  /** A review's verdict and list of changes, or a live graph's history. */
  sidebar?: ReactNode;
  sidebarName?: string;
  /** Until the reader drags it. */
  sidebarWidth?: number;
  inspector?: ReactNode;
  /** Gives it more of the height, as it has more to say of a recorded call. */
  isCaptured?: boolean;
  code: ReactNode;
  children: ReactNode;
}

export function Panes(props: Props) {
  const { sidebar: offered, sidebarName, sidebarWidth = 244, inspector, code, children } = props;
  const isNarrow = useSyncExternalStore(subscribe, () => narrow.matches);
  const { search } = useView();
  const sidebar = search.sidebar !== "hidden" && offered;

  const graph = { name: "graph", content: children, least: "20%" };
  if (isNarrow) {
    const lists =
      sidebar && inspector && code
        ? [{ name: "sidebar", content: <Shared {...{ sidebar, sidebarName, inspector }} /> }]
        : [
            { name: "sidebar", content: sidebar },
            { name: "inspector", content: inspector },
          ];
    const below = [
      ...lists.map((part) => ({ ...part, size: code ? sidebarWidth + 20 : undefined, least: 180 })),
      { name: "code pane", content: code, least: 180 },
    ];
    const details = below.some(({ content }) => content) && (
      <Split orientation="horizontal" parts={below} />
    );
    return (
      <Split
        orientation="vertical"
        parts={[graph, { name: "details", content: details, size: "38%", least: 100 }]}
      />
    );
  }
  const height = props.isCaptured ? "50%" : "31%";
  const beside = [
    { name: "code pane", content: code, least: 100 },
    { name: "inspector", content: inspector, size: code ? height : undefined, least: 64 },
  ];
  const details = (code || inspector) && <Split orientation="vertical" parts={beside} />;
  const width = !code ? 300 : sidebar ? "30%" : "36%";
  return (
    <Split
      orientation="horizontal"
      variant={code ? "code" : "plain"}
      parts={[
        { name: "sidebar", content: sidebar, size: sidebarWidth, least: 180 },
        graph,
        { name: "details", content: details, size: width, least: 220 },
      ]}
    />
  );
}

/** Under the graph there is room for one column beside the code, so two lists take turns in it. */
function Shared({ sidebar, sidebarName = "Review", inspector }: Omit<Props, "code" | "children">) {
  return (
    <Tabs className="shared">
      <TabList className="pane-head" aria-label="Sidebar">
        <Tab id="review">{sidebarName}</Tab>
        <Tab id="inspector">Inspector</Tab>
      </TabList>
      <TabPanel id="review">{sidebar}</TabPanel>
      <TabPanel id="inspector">{inspector}</TabPanel>
    </Tabs>
  );
}
