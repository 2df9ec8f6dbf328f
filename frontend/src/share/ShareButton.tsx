import { Share2 } from "lucide-react";
import { useState } from "react";
import { mayEditAs } from "../account/roles";
import { stringifySearch, type ViewSearch } from "../address";
import { useAnswer, useMutate } from "../api/client";
import {
  type NewLink,
  revokeShareLinkMutation,
  shareGraphMutation,
  shareReviewMutation,
  sharerQuery,
} from "../api/shares";
import { useCommands } from "../commands/registry";
import { plural } from "../names";
import { CopyBox } from "../ui/CopyBox";
import { Dialog } from "../ui/Dialog";
import { Select, TextField } from "../ui/Fields";
import { BusyButton, Form, Refused } from "../ui/Form";
import { IconButton } from "../ui/IconButton";
import { useAction } from "../ui/useAction";
import { Ago } from "../ui/When";
import "./share.css";

const LIFETIMES = [1, 7, 30, 90, 365].map((id) => ({ id, label: plural(id, "day") }));
const MOST_TITLE_LENGTH = 300;

interface Props {
  project: string;
  /** What is on show, by exact revisions: a review, or a graph. */
  subject:
    | { base: string; head: string; model?: string; call?: string }
    | { rev: string; model: string; inputs?: string };
  title: string;
  /** For a page that moves on, which its link will not. */
  caveat?: string;
  view: ViewSearch;
}

/** For editors: a link that shows this page to someone with no account. */
export function ShareButton(props: Props) {
  const role = useAnswer(sharerQuery, { project: props.project }).data?.project.role;
  const mayShare = mayEditAs(role);
  const [isOpen, setOpen] = useState(false);
  useCommands("Page", [mayShare && { title: "Share with a guest", run: () => setOpen(true) }]);
  if (!mayShare) return null;
  const noun = "base" in props.subject ? "review" : "graph";
  return (
    <>
      <IconButton icon={Share2} label="Share" onPress={() => setOpen(true)} />
      {isOpen && (
        <Dialog title={`Share this ${noun}`} onClose={() => setOpen(false)}>
          <Sharing {...props} noun={noun} onClose={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

function Sharing(props: Props & { noun: string; onClose: () => void }) {
  const { project, subject, view, noun, onClose } = props;
  const mutate = useMutate();
  const [title, setTitle] = useState(props.title.slice(0, MOST_TITLE_LENGTH));
  const [days, setDays] = useState(30);
  const [link, setLink] = useState<NewLink>();
  async function create() {
    // The link itself says what it shows. The view says only how.
    const { model, rev, call, inputs, q, ...looks } = view;
    const terms = { project, days, title, view: stringifySearch(looks).slice(1) };
    const made = await ("base" in subject
      ? mutate(shareReviewMutation, { ...subject, ...terms })
      : mutate(shareGraphMutation, { ...subject, ...terms }));
    setLink(made.link);
  }
  if (link) return <Made project={project} link={link} onClose={onClose} />;
  return (
    <Form action="Create link" onSubmit={create} onCancel={onClose}>
      <p>
        Anyone with the link can see this {noun} as it is now, and the source files that it shows.
        They need no account, and see nothing else of {project}.
      </p>
      {props.caveat && <p>{props.caveat}</p>}
      <TextField label="Title" value={title} maxLength={MOST_TITLE_LENGTH} onChange={setTitle} />
      <Select label="Expires after" options={LIFETIMES} value={days} onChange={setDays} />
    </Form>
  );
}

function Made({ project, link, onClose }: { project: string; link: NewLink; onClose: () => void }) {
  const mutate = useMutate();
  const revoking = useAction(async () => {
    await mutate(revokeShareLinkMutation, { project, id: link.id });
    onClose();
  });
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link.url).hostname);
  return (
    <div className="form">
      <CopyBox
        label="Share link"
        value={link.url}
        takesFocus
        hint={
          <>
            Expires <Ago date={link.expiresAt} />. The project's settings list it.
            {isLocal && " This address opens only on the portal's own machine."}
          </>
        }
      />
      <details className="shared-files">
        <summary>A guest can read {plural(link.files.length, "source file")}</summary>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <ul tabIndex={0} aria-label="Shared files">
          {link.files.map((path) => (
            <li key={path}>
              <code>{path}</code>
            </li>
          ))}
        </ul>
      </details>
      <Refused error={revoking.error} />
      <div className="form-actions">
        <BusyButton isPending={revoking.isPending} onPress={() => void revoking.run()}>
          Revoke
        </BusyButton>
        <button type="button" className="button primary" onClick={onClose}>
          Done
        </button>
      </div>
    </div>
  );
}
