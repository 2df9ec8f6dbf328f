/** The parts of a toolbar that a review shares with the comparison of two captures. */

import { ChevronLeft, ChevronRight } from "lucide-react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import type { Change } from "../api/records";
import { useCommands } from "../commands/registry";
import { tally } from "../diagram/atlas";
import { STATUS_LABELS } from "../diagram/face";
import type { Mode } from "../diagram/sides";
import { IconButton } from "../ui/IconButton";
import { StatusIcon } from "../ui/Status";
import type { Focus } from "../workbench/useFocus";

export const MODES: Mode[] = ["before", "diff", "after"];

const MODE_LABELS: Record<Mode, string> = { before: "Before", diff: "Diff", after: "After" };

export interface ModeProps {
  /** Those that have something to show. */
  modes: Mode[];
  mode: Mode;
  onMode: (mode: Mode) => void;
}

export function Modes({ modes, mode, onMode }: ModeProps) {
  useCommands(
    "Review",
    modes.map((each) => ({
      title: `Show ${MODE_LABELS[each]}`,
      keys: [each.charAt(0)],
      run: () => onMode(each),
    })),
  );
  return (
    <ToggleButtonGroup className="segments" aria-label="Side" selectedKeys={[mode]}>
      {MODES.map((each) => (
        <ToggleButton
          key={each}
          id={each}
          isDisabled={!modes.includes(each)}
          onPress={() => onMode(each)}
        >
          {MODE_LABELS[each]}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}

/** Previous and next, and what `text` says of the current change or of there being none. */
export function Steps({ changes, focus, text }: { changes: Change[]; focus: Focus; text: string }) {
  const index = focus.selection.change ?? 0;
  const change = changes[index];
  const step = (by: number) =>
    focus.select({ change: (index + by + changes.length) % changes.length });
  useCommands("Review", [
    change && { title: "Next change", keys: ["j"], run: () => step(1) },
    change && { title: "Previous change", keys: ["k"], run: () => step(-1) },
  ]);
  return (
    <>
      {change && (
        <div className="stepper">
          <IconButton
            icon={ChevronLeft}
            label="Previous change"
            shortcut="K"
            onPress={() => step(-1)}
          />
          <span>
            {index + 1} of {changes.length}
          </span>
          <IconButton
            icon={ChevronRight}
            label="Next change"
            shortcut="J"
            onPress={() => step(1)}
          />
        </div>
      )}
      <p className="current-change" role="status" aria-label="Current change" title={text}>
        {change && <span className="dot" data-status={change.status} />}
        <span>{text}</span>
      </p>
    </>
  );
}

export function Counts({ changes }: { changes: Change[] }) {
  if (changes.length === 0) return null;
  return (
    <ul className="counts" aria-label="Counts">
      {tally(changes).map(([status, count]) => (
        <li key={status} title={`${STATUS_LABELS[status]}: ${count}`}>
          <StatusIcon status={status} />
          {count} <span className="count-label">{STATUS_LABELS[status].toLowerCase()}</span>
        </li>
      ))}
    </ul>
  );
}

export function KeyHints({ hasModes }: { hasModes: boolean }) {
  return (
    <span className="hints">
      <kbd>J</kbd> <kbd>K</kbd> next and previous change{" "}
      {hasModes && (
        <>
          <kbd>B</kbd> <kbd>D</kbd> <kbd>A</kbd> Before, Diff, After{" "}
        </>
      )}
      <kbd>?</kbd> all shortcuts
    </span>
  );
}
