import { useNavigate } from "@tanstack/react-router";
import { useMutate } from "../api/client";
import { removeProjectMutation, type Source } from "../api/projects";
import { Confirm } from "../ui/Dialog";

export function RemoveProject({ source: { name } }: { source: Source }) {
  const mutate = useMutate();
  const navigate = useNavigate();
  return (
    <Confirm
      label="Remove project"
      buttonClass="button danger"
      title={`Remove ${name}?`}
      action="Remove project"
      onConfirm={async () => {
        await mutate(removeProjectMutation, { project: name });
        await navigate({ to: "/", replace: true });
      }}
    >
      Its captures, its live graphs with their arrangements, and its share links are deleted for
      everyone, and this cannot be undone. A stored capture may be the only copy, so first download
      any that you need. The repository itself is left alone.
    </Confirm>
  );
}
