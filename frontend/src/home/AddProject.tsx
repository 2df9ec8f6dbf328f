import { Link, useNavigate } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useSession } from "../account/session";
import { codeOf, useAsk, useMutate } from "../api/client";
import {
  addLocalProjectMutation,
  addProjectMutation,
  allowHostMutation,
  type ForgeKind,
  projectUrlsQuery,
} from "../api/projects";
import { isWithin, likelyKind, parsePullUrl, parseWebAddress } from "../hosts/forges";
import { AllowHost, AskForHost } from "../hosts/HostRemedy";
import { projectLink, pullLink } from "../links";
import { TokenField } from "../settings/Token";
import { DialogButton } from "../ui/Dialog";
import { Segments, TextField } from "../ui/Fields";
import { Form } from "../ui/Form";
import "./home.css";

const SOURCES = [
  { id: "url", label: "Git URL" },
  { id: "folder", label: "Folder on the server" },
] as const;

/** Given a pull request's URL, it adds that repository and goes on to the review. */
export function AddProject({ pullUrl }: { pullUrl?: string }) {
  if (useSession().isReadOnly) return null;
  return (
    <DialogButton
      title="Add a project"
      buttonClass={pullUrl ? "button" : "button primary"}
      label={
        <>
          <Plus size={14} aria-hidden />
          {pullUrl ? "Add its repository" : "Add project"}
        </>
      }
    >
      {(close) => <Questions pullUrl={pullUrl} onCancel={close} />}
    </DialogButton>
  );
}

function Questions({ pullUrl = "", onCancel }: { pullUrl?: string; onCancel: () => void }) {
  const { isAdmin } = useSession();
  const mutate = useMutate();
  const ask = useAsk();
  const navigate = useNavigate();
  const wanted = parsePullUrl(pullUrl);
  const [source, setSource] = useState<"url" | "folder">("url");
  const [url, setUrl] = useState(wanted?.repository ?? "");
  const [folder, setFolder] = useState("");
  const [token, setToken] = useState("");
  const [typedName, setName] = useState("");
  /** The reader's project that has this repository. Submitting again adds a second. */
  const [twin, setTwin] = useState<string>();
  /** The host that an admin has been asked about. Submitting again allows it. */
  const [host, setHost] = useState<{ origin: string; kind: ForgeKind }>();
  const pull = parsePullUrl(url) ?? (url === wanted?.repository ? wanted : undefined);
  const linkTo = (name: string) => (pull ? pullLink(name, pull.number) : projectLink(name));
  const name = typedName.trim() || null;

  function forgetQuestions() {
    setTwin(undefined);
    setHost(undefined);
  }

  async function addFolder() {
    const { added } = await mutate(addLocalProjectMutation, { folder: folder.trim(), name });
    return navigate(projectLink(added.name));
  }

  async function addRemote() {
    if (!twin) {
      const { projects } = await ask(projectUrlsQuery, {});
      const known = projects.find((project) => project.url && isWithin(url, project.url));
      if (known) return setTwin(known.name);
    }
    if (host) {
      await mutate(allowHostMutation, { url: host.origin, kind: host.kind });
      setHost(undefined);
    }
    try {
      const { added } = await mutate(addProjectMutation, { url, name, token });
      await navigate(linkTo(added.name));
    } catch (error) {
      const address = parseWebAddress(url) ?? parseWebAddress(`https://${url.trim()}`);
      if (codeOf(error) !== "HOST_NOT_ALLOWED" || !isAdmin || !address) throw error;
      setHost({ origin: address.origin, kind: likelyKind(pull?.url ?? url) });
    }
  }

  return (
    <>
      {isAdmin && !wanted && (
        <div className="project-sources">
          <Segments
            label="Source"
            options={SOURCES}
            value={source}
            onChange={(next) => {
              setSource(next);
              forgetQuestions();
            }}
          />
        </div>
      )}
      <Form
        key={source}
        action={host ? "Allow host and continue" : twin ? "Add anyway" : "Add project"}
        onSubmit={source === "url" ? addRemote : addFolder}
        onCancel={onCancel}
        remedy={(error) => codeOf(error) === "HOST_NOT_ALLOWED" && <AskForHost />}
      >
        {source === "url" ? (
          <>
            <TextField
              label="Repository URL"
              placeholder="https://github.com/owner/name"
              value={url}
              onChange={(next) => {
                setUrl(next);
                forgetQuestions();
              }}
              isCode
              isRequired
              autoFocus
            />
            <TokenField value={token} onChange={setToken} isOptional />
          </>
        ) : (
          <TextField
            label="Path"
            placeholder="/srv/git/nets"
            hint="A git repository on the server's disk. It is only ever read."
            value={folder}
            onChange={setFolder}
            isCode
            isRequired
          />
        )}
        <TextField
          label="Name"
          hint="Part of the project's addresses. Left empty, it is the repository's."
          value={typedName}
          onChange={setName}
          isOptional
        />
        {twin && (
          <div className="form-question">
            <p role="alert">
              This repository is already the project <strong>{twin}</strong>. A second one would
              have its own members, live graphs and links.
            </p>
            <Link {...linkTo(twin)} className="button">
              Open it
            </Link>
          </div>
        )}
        {host && <AllowHost {...host} onChange={(kind) => setHost({ ...host, kind })} />}
      </Form>
    </>
  );
}
