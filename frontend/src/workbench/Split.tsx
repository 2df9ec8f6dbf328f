import type { ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";

interface Part {
  name: string;
  /** A part with nothing in it takes no room. */
  content: ReactNode;
  /** In pixels, or a percentage. A part without one takes what is left. */
  size?: number | string;
  least: number | string;
}

interface Props {
  orientation: "horizontal" | "vertical";
  /** Sizes are remembered for each set of parts, and apart for each variant of it. */
  variant?: string;
  parts: Part[];
}

export function Split({ orientation, variant = "plain", parts }: Props) {
  const shown = parts.filter(({ content }) => content);
  const idOf = ({ name }: Part) => `${name.replace(" ", "-")}-${orientation}-${variant}`;
  const remembered = useDefaultLayout({
    id: "panes",
    panelIds: shown.map(idOf),
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group
      className="panes"
      orientation={orientation}
      defaultLayout={remembered.defaultLayout}
      onLayoutChanged={remembered.onLayoutChanged}
    >
      {shown.flatMap((part, index) => {
        const previous = shown[index - 1];
        const resized = part.size ? part : previous;
        return [
          previous && (
            <Separator
              key={`before ${part.name}`}
              className="separator"
              aria-label={`Resize the ${resized?.name}`}
            />
          ),
          <Panel
            key={part.name}
            id={idOf(part)}
            className="pane"
            data-pane={part.name}
            defaultSize={part.size}
            minSize={part.least}
          >
            {part.content}
          </Panel>,
        ];
      })}
    </Group>
  );
}
