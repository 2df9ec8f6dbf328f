import { Link, useNavigate } from "@tanstack/react-router";
import { Activity, Eye } from "lucide-react";
import { useState } from "react";
import { mayEditAs } from "../account/roles";
import { useAnswer, useMutate } from "../api/client";
import { followModelMutation, liveGraphsQuery } from "../api/live";
import { type Project, projectQuery } from "../api/queries";
import { useCommands } from "../commands/registry";
import { liveLink } from "../links";
import { isUncommitted, splitTarget } from "../names";
import { branchesOf } from "../project/revisions";
import { Dialog } from "../ui/Dialog";
import { Select } from "../ui/Fields";
import { Form } from "../ui/Form";

interface Props {
  project: string;
  model: string;
  /** The revision on show. */
  rev: string;
}

/** For a model's page: the way to its live graph, which an editor can make. */
export function Follow({ project, model, rev }: Props) {
  const navigate = useNavigate();
  const mutate = useMutate();
  const followed = useAnswer(liveGraphsQuery, { project }).data;
  const repository = useAnswer(projectQuery, { name: project }).data?.project;
  const branches = repository ? branchesOf(repository).map(({ name }) => name) : [];
  const meant = repository && branchOnShow(repository, rev);
  const [chosen, setChosen] = useState<string>();
  const live = followed?.liveGraphs.find((each) => each.model === model && each.branch === meant);
  const mayFollow = !live && meant !== undefined && mayEditAs(followed?.project.role);
  useCommands("Page", [
    mayFollow && { title: "Follow this model", run: () => setChosen(meant) },
    live && { title: "Open its live graph", run: () => void navigate(liveLink(project, live.id)) },
  ]);
  if (live) {
    return (
      <Link {...liveLink(project, live.id)} className="quiet-button">
        <Activity size={14} aria-hidden />
        Live graph
      </Link>
    );
  }
  if (!mayFollow) return null;
  const close = () => setChosen(undefined);
  async function follow() {
    const { followModel } = await mutate(followModelMutation, { project, model, branch: chosen });
    await navigate(liveLink(project, followModel.id));
  }
  return (
    <>
      <button type="button" className="quiet-button" onClick={() => setChosen(meant)}>
        <Eye size={14} aria-hidden />
        Follow
      </button>
      {chosen !== undefined && (
        <Dialog title="Follow this model" onClose={close}>
          <Form action="Follow" onSubmit={follow} onCancel={close}>
            <p>
              The project gets a live graph of <code>{splitTarget(model).name}</code>. It keeps up
              with a branch, and lists the commits that changed the model.
            </p>
            <Select
              label="Branch"
              options={branches.map((id) => ({ id, label: id }))}
              value={chosen}
              onChange={setChosen}
            />
          </Form>
        </Dialog>
      )}
    </>
  );
}

/** The branch that the revision names or is the tip of, else the default one. */
function branchOnShow(project: Project, rev: string): string | undefined {
  const branches = branchesOf(project);
  const shown = rev === "HEAD" || isUncommitted(rev) ? project.commits[0]?.id : rev;
  const named = branches.find(({ name }) => name === rev);
  return (named ?? branches.find(({ commit }) => commit === shown) ?? branches[0])?.name;
}
