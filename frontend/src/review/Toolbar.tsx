import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import type { ModelReview, Note } from "../api/records";
import { useCommands } from "../commands/registry";
import { type Atlas, tally } from "../diagram/atlas";
import { STATUS_LABELS } from "../diagram/face";
import type { Mode } from "../diagram/sides";
import { IconButton } from "../ui/IconButton";
import { Notes } from "../ui/Notes";
import { StatusIcon } from "../ui/Status";
import type { Focus } from "../workbench/useFocus";
import { describeChange, describeModel } from "./wording";

const MODE_LABELS: Record<Mode, string> = { before: "Before", diff: "Diff", after: "After" };

interface Props {
  atlas: Atlas | null;
  model: ModelReview;
  repositoryNotes: Note[];
  notice: ReactNode;
  /** The modes that have something to show. */
  modes: Mode[];
  mode: Mode;
  focus: Focus;
  onMode: (mode: Mode) => void;
}

export function Toolbar({
  atlas,
  model,
  repositoryNotes,
  notice,
  modes,
  mode,
  focus,
  onMode,
}: Props) {
  const { changes } = model;
  const index = focus.selection.change ?? 0;
  const change = changes[index];
  const text = change ? describeChange(change, atlas, index) : describeModel(model);
  const step = (by: number) => {
    if (change) focus.select({ change: (index + by + changes.length) % changes.length });
  };
  const show = (wanted: Mode) => modes.includes(wanted) && onMode(wanted);
  useCommands("Review", [
    change && { title: "Next change", keys: ["j"], run: () => step(1) },
    change && { title: "Previous change", keys: ["k"], run: () => step(-1) },
    ...modes.map((each) => ({
      title: `Show ${MODE_LABELS[each]}`,
      keys: [each.charAt(0)],
      run: () => onMode(each),
    })),
  ]);

  return (
    <section className="bar toolbar" aria-label="Review tools">
      <ToggleButtonGroup className="segments" aria-label="Side" selectedKeys={[mode]}>
        {(["before", "diff", "after"] as const).map((each) => (
          <ToggleButton
            key={each}
            id={each}
            isDisabled={!modes.includes(each)}
            onPress={() => show(each)}
          >
            {MODE_LABELS[each]}
          </ToggleButton>
        ))}
      </ToggleButtonGroup>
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
      {notice}
      <div className="toolbar-end">
        {change && (
          <ul className="counts" aria-label="Counts">
            {tally(changes).map(([status, count]) => (
              <li key={status} title={`${STATUS_LABELS[status]}: ${count}`}>
                <StatusIcon status={status} />
                {count} <span className="count-label">{STATUS_LABELS[status].toLowerCase()}</span>
              </li>
            ))}
          </ul>
        )}
        {!model.complete && <span className="incomplete">Comparison incomplete</span>}
        <Notes label="Coverage limits" notes={model.notes} onVisit={focus.visitNote} />
        <Notes label="Other repository notes" notes={repositoryNotes} onVisit={focus.visitNote} />
      </div>
    </section>
  );
}
