import { useNavigate } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useSession } from "../account/session";
import { codeOf, useMutate } from "../api/client";
import { addLocalProjectMutation, addProjectMutation } from "../api/projects";
import { parsePullUrl, parseWebAddress } from "../hosts/forges";
import { HostRemedy } from "../hosts/HostRemedy";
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
  const navigate = useNavigate();
  const wanted = parsePullUrl(pullUrl);
  const [source, setSource] = useState<"url" | "folder">("url");
  const [url, setUrl] = useState(wanted?.repository ?? "");
  const [folder, setFolder] = useState("");
  const [token, setToken] = useState("");
  const [typedName, setName] = useState("");
  /** The host of the last attempt, which the field may no longer hold. */
  const [origin, setOrigin] = useState<string>();

  async function add() {
    const name = typedName.trim() || null;
    if (source === "folder") {
      const { added } = await mutate(addLocalProjectMutation, { folder: folder.trim(), name });
      return navigate(projectLink(added.name));
    }
    const pull = parsePullUrl(url) ?? (url === wanted?.repository ? wanted : undefined);
    setOrigin(parseWebAddress(url)?.origin);
    const { added } = await mutate(addProjectMutation, {
      url,
      name,
      token,
    });
    return navigate(pull ? pullLink(added.name, pull.number) : projectLink(added.name));
  }

  return (
    <>
      {isAdmin && !wanted && (
        <div className="project-sources">
          <Segments label="Source" options={SOURCES} value={source} onChange={setSource} />
        </div>
      )}
      <Form
        key={source}
        action="Add project"
        onSubmit={add}
        onCancel={onCancel}
        remedy={(error, submit) =>
          codeOf(error) === "HOST_NOT_ALLOWED" &&
          origin && <HostRemedy origin={origin} onAllowed={submit} />
        }
      >
        {source === "url" ? (
          <>
            <TextField
              label="Repository URL"
              placeholder="https://github.com/owner/name"
              value={url}
              onChange={setUrl}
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
      </Form>
    </>
  );
}
