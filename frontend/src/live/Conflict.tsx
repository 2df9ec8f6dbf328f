import { Link } from "@tanstack/react-router";
import { ArrowUpRight } from "lucide-react";
import { Button } from "react-aria-components";
import type { LiveGraph } from "../api/live";
import { Dialog } from "../ui/Dialog";
import { BusyButton } from "../ui/Form";
import { Busy } from "../ui/Notice";
import { Ago } from "../ui/When";

type Arrangement = LiveGraph["arrangement"];

interface Props {
  /** Absent until word of it has come, which may be just after the refusal. */
  theirs: Arrangement | undefined;
  isSaving: boolean;
  onYield: () => void;
  onReplace: (version: number) => void;
  onClose: () => void;
}

export function Conflict({ theirs, isSaving, onYield, onReplace, onClose }: Props) {
  return (
    <Dialog title="Another arrangement was saved" role="alertdialog" onClose={onClose}>
      <div className="form">
        {theirs ? (
          <p>
            <Saved {...theirs} /> You began from an earlier one, and the team can keep only one.
          </p>
        ) : (
          <Busy>Asking who saved it</Busy>
        )}
        <Link to="." search={{}} target="_blank" className="quiet-button see-theirs">
          See theirs in a new tab
          <ArrowUpRight size={13} aria-hidden />
        </Link>
        <div className="form-actions">
          <Button className="button" autoFocus isDisabled={isSaving} onPress={onClose}>
            Cancel
          </Button>
          <BusyButton
            isDisabled={!theirs}
            isPending={isSaving}
            onPress={() => theirs && onReplace(theirs.version)}
          >
            Replace with mine
          </BusyButton>
          <Button className="button primary" isDisabled={!theirs || isSaving} onPress={onYield}>
            Use theirs
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

export function Saved({ savedBy, savedAt, open, unfold, move }: Arrangement) {
  if (!savedAt) return "None has been saved.";
  return (
    <>
      {open || unfold || move ? "Saved" : "Reset"} by <bdi>{savedBy}</bdi>, <Ago date={savedAt} />.
    </>
  );
}
