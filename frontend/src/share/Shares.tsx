import { useAnswer, useMutate } from "../api/client";
import { revokeShareLinkMutation, shareLinksQuery } from "../api/shares";
import { plural, splitTarget } from "../names";
import { CopyBox } from "../ui/CopyBox";
import { Confirm, DialogButton } from "../ui/Dialog";
import { Pending } from "../ui/Notice";
import { NoRows, Section, Setting } from "../ui/Settings";
import { Ago } from "../ui/When";
import { sharedRevisions } from "./revisions";

/** For editors: the links that open now. */
export function Shares({ project }: { project: string }) {
  const { data, failed, reread } = useAnswer(shareLinksQuery, { project });
  const mutate = useMutate();
  return (
    <Section title="Share links" about="Each shows one review or graph to anyone who has it.">
      {!data && <Pending activity="Reading the links" failed={failed} />}
      {data?.shareLinks.length === 0 && (
        <NoRows>No link is open. Make one with Share, on a review or a model.</NoRows>
      )}
      {data?.shareLinks.map(
        ({ id, url, title, files, author, createdAt, expiresAt, ...subject }) => (
          <Setting
            key={id}
            title={<bdi>{title}</bdi>}
            detail={
              <>
                {subject.base ? "Review" : "Graph"}
                {subject.model && ` of ${subject.call ?? splitTarget(subject.model).name}`} at{" "}
                <code>{sharedRevisions(subject)}</code> · {plural(files.length, "file")}
                <br />
                <bdi>{author}</bdi>, <Ago date={createdAt} /> · Expires <Ago date={expiresAt} />
              </>
            }
          >
            <DialogButton label="Show link" name={`Show the link to ${title}`} title="Share link">
              {() => <CopyBox label="Share link" value={url} takesFocus />}
            </DialogButton>
            <Confirm
              label="Revoke"
              name={`Revoke the link to ${title}`}
              title="Revoke this link?"
              action="Revoke"
              onConfirm={async () => {
                await mutate(revokeShareLinkMutation, { project, id });
                reread();
              }}
            >
              It stops opening at once, for everyone who has it.
            </Confirm>
          </Setting>
        ),
      )}
    </Section>
  );
}
