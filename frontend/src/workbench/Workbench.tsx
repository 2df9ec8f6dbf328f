/** The graph, the inspector and the code of one model, each following the others. */

import { type ReactNode, useMemo, useState } from "react";
import type { Tile } from "../api/records";
import { Code } from "../code/Code";
import type { CodePaneProps } from "../code/CodePane";
import type { Atlas } from "../diagram/atlas";
import {
  activeChange,
  placesOf,
  selectAtCursor,
  selectedTile,
  selectTile,
} from "../diagram/selection";
import { type Mode, nodeOf } from "../diagram/sides";
import { Graph } from "../graph/Graph";
import { Inspector } from "./Inspector";
import { Panes } from "./Panes";
import type { Focus } from "./useFocus";

interface Props extends Pick<CodePaneProps, "revisions" | "files"> {
  atlas: Atlas;
  mode: Mode;
  focus: Focus;
  navigator?: ReactNode;
  navigatorName?: string;
  navigatorWidth?: number;
  /** Atlases with the same stage are revisions of one graph, and the camera stays through them. */
  stage?: string;
}

export function Workbench(props: Props) {
  const { atlas, mode, focus, revisions, files, navigator, navigatorName, stage } = props;
  const { selection, excursion } = focus;
  const tile = selectedTile(atlas, selection, mode);
  // Clearing the selection leaves the code where it is. Only a fresh page starts at the class.
  const [lastFile, setLastFile] = useState<string>();
  const isCleared = !tile && lastFile !== undefined;
  const places = useMemo(
    () => (excursion ? [excursion] : isCleared ? [] : placesOf(atlas, selection, mode)),
    [atlas, selection, mode, excursion, isCleared],
  );
  const rootFile = nodeOf(atlas.root, mode).span.file;
  const firstFile = (atlas.isOutside(rootFile) && files.paths[0]) || rootFile;
  const path = focus.file ?? places[0]?.span.file ?? lastFile ?? firstFile;
  if (tile && path !== lastFile) setLastFile(path);
  const onSelect = (picked: Tile) => focus.select(selectTile(atlas, selection, picked));

  const inspector = (
    <Inspector
      key={tile?.id}
      atlas={atlas}
      tile={tile ?? atlas.root}
      change={activeChange(atlas, selection)}
      mode={mode}
      onSelect={onSelect}
      onVisit={focus.visit}
    />
  );

  return (
    <Panes
      sidebar={navigator}
      sidebarName={navigatorName}
      sidebarWidth={props.navigatorWidth}
      inspector={inspector}
      isCaptured={atlas.isCaptured}
      code={
        focus.showsCode && (
          <Code
            revisions={revisions}
            path={path}
            files={files}
            places={places}
            absence={revisions.areCaptures ? absenceOf(atlas, path) : undefined}
            onFile={focus.openFile}
            onCursor={(cursor) => {
              const found = selectAtCursor(atlas, selection, cursor);
              if (found) focus.select(found, cursor.file);
            }}
          />
        )
      }
    >
      <Graph
        key={atlas.serial}
        atlas={atlas}
        revisions={revisions}
        mode={mode}
        stage={stage}
        selected={tile}
        visit={selection}
        search={focus.search}
        update={focus.update}
        onSelect={onSelect}
      />
    </Panes>
  );
}

/** Another version of a file would put the cards on the wrong lines, so none stands in for it. */
function absenceOf(atlas: Atlas, path: string): string {
  if (atlas.isOutside(path)) return `${path} is not one of the project's files that ran.`;
  if (atlas.sources?.[path] === "") {
    return `${path} was edited after Python had imported it, so the text that ran is unknown.`;
  }
  return `This project does not have ${path} as it ran. It appears here once that version is committed and fetched.`;
}
