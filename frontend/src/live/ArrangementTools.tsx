import { LayoutDashboard } from "lucide-react";
import { useState } from "react";
import { codeOf, useMutate } from "../api/client";
import { type LiveGraph, saveArrangementMutation } from "../api/live";
import { useCommands } from "../commands/registry";
import { ConfirmDialog, Dialog } from "../ui/Dialog";
import { Disclosure } from "../ui/Disclosure";
import { BusyButton, Refused } from "../ui/Form";
import { useAction } from "../ui/useAction";
import { type Arrangement, PLAIN } from "./arrangement";
import { Conflict, Saved } from "./Conflict";
import type { TeamView } from "./useTeamView";

interface Props {
  project: string;
  live: LiveGraph;
  team: TeamView;
  mayEdit: boolean;
}

export function ArrangementTools({ project, live, team, mayEdit }: Props) {
  const mutate = useMutate();
  const { arrangement: saved } = live;
  const [dialog, setDialog] = useState<"conflict" | "reset" | "failure">();
  const close = () => setDialog(undefined);
  const store = async (version: number, arrangement: Arrangement) =>
    (await mutate(saveArrangementMutation, { project, id: live.id, version, ...arrangement }))
      .saveArrangement.arrangement;
  const [expected, setExpected] = useState<number>();
  const saving = useAction(async (replaced: number) => {
    try {
      const { version } = await store(replaced, team.own);
      team.noteSaved(version);
      close();
    } catch (error) {
      setExpected(replaced);
      setDialog(codeOf(error) === "CONFLICT" ? "conflict" : "failure");
      if (codeOf(error) !== "CONFLICT") throw error;
    }
  });
  const save = () => void saving.run(team.version);
  const hasSaved = Boolean(saved.open || saved.unfold || saved.move);
  const reset = () => setDialog("reset");
  useCommands("Graph", [
    mayEdit && team.differs && { title: "Save the arrangement for the team", run: save },
    team.differs && { title: "Go back to the team's arrangement", run: team.discard },
    mayEdit && hasSaved && { title: "Reset the team's arrangement", run: reset },
  ]);

  return (
    <>
      {team.differs && (
        <span className="own-arrangement">
          <button type="button" className="quiet-button" onClick={team.discard}>
            Revert
          </button>
          {mayEdit && (
            <BusyButton isPending={saving.isPending} onPress={save}>
              Save arrangement
            </BusyButton>
          )}
        </span>
      )}
      <Disclosure
        label="Team's arrangement"
        summary={
          <>
            <LayoutDashboard size={14} aria-hidden />
            Arrangement
          </>
        }
      >
        {(hide) => (
          <section className="team-arrangement">
            <h2>Team's arrangement</h2>
            <p className="muted">
              Everyone sees this graph with the same frames open and the same blocks moved.{" "}
              {mayEdit ? "Arrange it, then save." : "Editors can save one."}
            </p>
            <p>
              <Saved {...saved} />
            </p>
            {mayEdit && hasSaved && (
              <button
                type="button"
                className="button"
                onClick={() => {
                  hide();
                  reset();
                }}
              >
                Reset for everyone
              </button>
            )}
          </section>
        )}
      </Disclosure>
      {dialog === "conflict" && (
        <Conflict
          theirs={saved.version === expected ? undefined : saved}
          isSaving={saving.isPending}
          onYield={() => {
            team.discard();
            close();
          }}
          onReplace={(version) => void saving.run(version)}
          onClose={close}
        />
      )}
      {dialog === "failure" && (
        <Dialog title="The arrangement was not saved" role="alertdialog" onClose={close}>
          <div className="form">
            <Refused error={saving.error} />
            <p>It is still on this page, and in its address.</p>
          </div>
        </Dialog>
      )}
      {dialog === "reset" && (
        <ConfirmDialog
          title="Reset the team's arrangement?"
          action="Reset"
          onConfirm={() => store(saved.version, PLAIN).then(team.discard)}
          onClose={close}
        >
          <Saved {...saved} /> For everyone, its frames will close and its blocks go back.
        </ConfirmDialog>
      )}
    </>
  );
}
