import { type NavigateOptions, useNavigate } from "@tanstack/react-router";
import { PanelLeft, PanelRight, RefreshCw, X } from "lucide-react";
import { useRefresh } from "../api/client";
import { useCommands } from "../commands/registry";
import { IconButton } from "../ui/IconButton";
import { useView } from "../useView";

interface Props {
  /** What the page is, such as `graph diff`. */
  subject: string;
  /** Where closing it leads. */
  exit: NavigateOptions;
  hasSidebar?: boolean;
  hasCode?: boolean;
}

export function Actions({ subject, exit, ...panes }: Props) {
  const refresh = useRefresh();
  const navigate = useNavigate();
  const close = () => void navigate(exit);
  useCommands("Page", [
    { title: `Refresh ${subject}`, keys: ["r"], run: refresh },
    { title: `Close ${subject}`, run: close },
  ]);
  return (
    <>
      <PaneToggles {...panes} />
      <IconButton icon={RefreshCw} label={`Refresh ${subject}`} shortcut="R" onPress={refresh} />
      <IconButton icon={X} label={`Close ${subject}`} onPress={close} />
    </>
  );
}

export function PaneToggles({ hasSidebar, hasCode = true }: Pick<Props, "hasSidebar" | "hasCode">) {
  const { search, toggle } = useView();
  useCommands("View", [
    hasSidebar && { title: "Show or hide the sidebar", keys: ["s"], run: () => toggle("sidebar") },
    hasCode && { title: "Show or hide the code", keys: ["c"], run: () => toggle("code") },
  ]);
  return (
    <>
      {hasSidebar && (
        <IconButton
          icon={PanelLeft}
          label="Sidebar"
          shortcut="S"
          aria-pressed={!search.sidebar}
          onPress={() => toggle("sidebar")}
        />
      )}
      {hasCode && (
        <IconButton
          icon={PanelRight}
          label="Code pane"
          shortcut="C"
          aria-pressed={!search.code}
          onPress={() => toggle("code")}
        />
      )}
    </>
  );
}
