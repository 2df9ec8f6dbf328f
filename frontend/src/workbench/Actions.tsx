import { useNavigate } from "@tanstack/react-router";
import { PanelRight, RefreshCw, X } from "lucide-react";
import { useRefresh } from "../api/client";
import { useCommands } from "../commands/registry";
import { IconButton } from "../ui/IconButton";
import { useView } from "../useView";

interface Props {
  project: string;
  /** What the page is, such as `graph diff`. */
  subject: string;
}

export function Actions({ project, subject }: Props) {
  const refresh = useRefresh();
  const navigate = useNavigate();
  const { search, update } = useView();
  const showsCode = search.code !== "hidden";
  const toggleCode = () => update({ code: showsCode ? "hidden" : undefined });
  useCommands("View", [{ title: "Show or hide the code", keys: ["c"], run: toggleCode }]);
  return (
    <>
      <IconButton
        icon={PanelRight}
        label="Code pane"
        shortcut="C"
        aria-pressed={showsCode}
        onPress={toggleCode}
      />
      <IconButton icon={RefreshCw} label={`Refresh ${subject}`} onPress={refresh} />
      <IconButton
        icon={X}
        label={`Close ${subject}`}
        onPress={() => navigate({ to: "/p/$project", params: { project } })}
      />
    </>
  );
}
