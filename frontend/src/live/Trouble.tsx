import { CloudOff, TriangleAlert, Unplug } from "lucide-react";
import { useMutate } from "../api/client";
import type { LiveGraph } from "../api/live";
import { refreshProjectMutation } from "../api/projects";
import { useIsReconnecting } from "../api/socket";
import { revisionLabel } from "../names";
import { Banner } from "../ui/Banner";
import { BusyButton, Refused } from "../ui/Form";
import { Sentence } from "../ui/Sentence";
import { useAction } from "../ui/useAction";

interface Props {
  project: string;
  live: LiveGraph;
  mayEdit: boolean;
}

/** Why the graph may be behind its branch, if it may. */
export function Trouble({ project, live, mayEdit }: Props) {
  const mutate = useMutate();
  const retrying = useAction(() => mutate(refreshProjectMutation, { project }));
  if (useIsReconnecting()) {
    return (
      <Banner icon={Unplug} title="Reconnecting to the server">
        The graph will catch up by itself.
      </Banner>
    );
  }
  const problem = live.fetchProblem ?? live.problem;
  if (!problem) return null;
  return (
    <Banner
      icon={live.fetchProblem ? CloudOff : TriangleAlert}
      title={`Showing the last good graph, from ${revisionLabel(live.commit)}`}
      actions={
        mayEdit &&
        live.fetchProblem && (
          <BusyButton isPending={retrying.isPending} onPress={() => void retrying.run()}>
            Fetch again
          </BusyButton>
        )
      }
    >
      <Sentence>{problem}</Sentence>
      <Refused error={retrying.error} />
    </Banner>
  );
}
