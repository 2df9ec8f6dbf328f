import { GitBranch } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../api/client";
import { projectQuery } from "../api/queries";
import { groupBy } from "../collections";
import { revisionLabel } from "../names";
import { Chooser } from "../ui/Chooser";
import { Busy, Problem } from "../ui/Notice";
import { useView } from "../useView";
import { suggestedRevisions } from "./revisions";

/** Enough of each kind that the commits are in sight. Typing finds the rest. */
const FIRST_IN_GROUP = 3;

/** Shows the same page at another revision, which may be typed. */
export function RevisionChooser({ project, revision }: { project: string; revision: string }) {
  const { open } = useView();
  const [isWanted, setWanted] = useState(false);
  const { data, failed } = useAnswer(projectQuery, { name: project }, !isWanted);
  const groups = [
    ...groupBy(data ? suggestedRevisions(data.project) : [], ({ group }) => group).values(),
  ];
  const ordered = [
    ...groups.flatMap((group) => group.slice(0, FIRST_IN_GROUP)),
    ...groups.flatMap((group) => group.slice(FIRST_IN_GROUP)),
  ];
  // A branch and a tag may share a name.
  const distinct = new Map(ordered.map((each) => [each.revision, each]));
  const option = (id: string, detail: string, noun?: string) => ({
    id,
    detail,
    content: (
      <>
        <code>{id}</code>
        <span className="muted">{detail}</span>
        {noun && <span className="count">{noun}</span>}
      </>
    ),
  });
  return (
    <Chooser
      label="Revisions"
      options={[...distinct.values()].map((each) => option(each.revision, each.detail, each.noun))}
      // Offered before the matches have come, it would keep the focus that the best of them needs.
      typed={(data || failed) && ((text) => option(text, "Open this revision"))}
      status={failed ? <Problem failed={failed} /> : !data && <Busy>Reading revisions</Busy>}
      selected={revision}
      onOpen={() => (failed ? failed.retry() : setWanted(true))}
      onChoose={(rev) => open({ rev })}
    >
      <GitBranch size={14} role="img" aria-label="Revision" />
      <span className="clipped" title={revision}>
        {revisionLabel(revision)}
      </span>
    </Chooser>
  );
}
