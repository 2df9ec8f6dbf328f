import { X } from "lucide-react";
import type { ReactNode } from "react";
import { groupBy } from "../collections";
import { IconButton } from "../ui/IconButton";
import { Keys, MODIFIER } from "./Keys";
import { availableCommands } from "./registry";

type Row = [action: string, input: ReactNode];

const keyed = (action: string, ...keys: string[]): Row => [
  action,
  <Keys key={action} keys={keys} />,
];

const ON_A_BLOCK = [
  keyed("Previous or next block", "↑", "↓"),
  keyed("Close or open a frame", "←", "→"),
  keyed("First or last block", "Home", "End"),
  keyed("Select the block", "Enter"),
  keyed("Move the block", "Shift", "Arrows"),
];

const GESTURES: Row[] = [
  ["Move a card", "Drag it"],
  ["Open or close a frame", "Double click"],
  ["Pan", "Scroll, or drag the background"],
  ["Zoom", `${MODIFIER} + scroll, or pinch`],
];

/** The keys that work on this page. */
export function ShortcutSheet({ onClose }: { onClose: () => void }) {
  const groups = groupBy(
    availableCommands().filter(({ keys }) => keys?.length),
    ({ group }) => group,
  );
  const sections = [...groups].map(([group, commands]): [string, Row[]] => [
    group,
    [
      ...(group === "Page" ? [keyed("Search and commands", MODIFIER, "k")] : []),
      ...commands.map(({ title, keys = [] }) => keyed(title, ...keys.slice(0, 1))),
    ],
  ]);
  if (groups.has("Graph")) sections.push(["On a block", ON_A_BLOCK], ["Mouse", GESTURES]);
  return (
    <>
      <div className="modal-head">
        <h2>Keyboard shortcuts</h2>
        <IconButton icon={X} label="Close" onPress={onClose} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="shortcuts" aria-label="Shortcuts" tabIndex={0}>
        <div>
          {sections.map(([heading, rows]) => (
            <section key={heading}>
              <h3>{heading}</h3>
              <dl>
                {rows.map(([action, input]) => (
                  <div key={action}>
                    <dt>{action}</dt>
                    <dd>{input}</dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </section>
    </>
  );
}
