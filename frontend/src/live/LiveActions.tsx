import { Link, useNavigate } from "@tanstack/react-router";
import { Pin, X } from "lucide-react";
import { useState } from "react";
import type { ViewSearch } from "../address";
import { useMutate } from "../api/client";
import { type LiveDrawing, type LiveGraph, unfollowModelMutation } from "../api/live";
import { useCommands } from "../commands/registry";
import { modelLink, projectLink } from "../links";
import { exactly, roughly, splitTarget } from "../names";
import { ShareButton } from "../share/ShareButton";
import { ConfirmDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { PaneToggles } from "../workbench/Actions";

interface Props {
  project: string;
  live: LiveGraph;
  drawing: LiveDrawing;
  /** In the names that a model's own page gives its tiles. */
  view: ViewSearch;
  mayEdit: boolean;
}

export function LiveActions({ project, live, drawing: { graph }, view, mayEdit }: Props) {
  const navigate = useNavigate();
  const mutate = useMutate();
  const [isUnfollowing, setUnfollowing] = useState(false);
  const { model, id, branch, revision, parameters } = live;
  const size = parameters === null ? "" : ` (${roughly(parameters, "parameter")})`;
  const { name } = splitTarget(model);
  const pinned = modelLink(project, { ...view, model, rev: graph.revision });
  const close = () => void navigate(projectLink(project));
  useCommands("Page", [
    { title: "Open the model at this commit", run: () => void navigate(pinned) },
    mayEdit && { title: "Unfollow this model", run: () => setUnfollowing(true) },
    { title: "Close live graph", run: close },
  ]);
  return (
    <>
      {mayEdit && (
        <button type="button" className="quiet-button" onClick={() => setUnfollowing(true)}>
          Unfollow
        </button>
      )}
      <Link
        {...pinned}
        className="quiet-button"
        title="The model's page, with other calls, shapes and export"
      >
        <Pin size={14} aria-hidden />
        <span className="live-pin">At this commit</span>
      </Link>
      <ShareButton
        project={project}
        subject={{ rev: exactly(graph.revision, graph.digest), model }}
        title={`${name} on ${branch}, revision ${revision}${size}`}
        caveat={`It is a snapshot of revision ${revision}, and will not follow ${branch}.`}
        view={view}
      />
      <PaneToggles hasSidebar />
      <IconButton icon={X} label="Close live graph" onPress={close} />
      {isUnfollowing && (
        <ConfirmDialog
          title="Unfollow this model?"
          action="Unfollow"
          onConfirm={() => mutate(unfollowModelMutation, { project, id }).then(close)}
          onClose={() => setUnfollowing(false)}
        >
          The live graph of <code>{name}</code> on <bdi>{branch}</bdi> will be deleted for everyone,
          with its history and the team's arrangement.
        </ConfirmDialog>
      )}
    </>
  );
}
