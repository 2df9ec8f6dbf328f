/** What to do about a host that is not allowed: an admin allows it, and others ask one. */

import { useAnswer } from "../api/client";
import { type ForgeKind, hostsQuery } from "../api/projects";
import { Select } from "../ui/Fields";
import { FORGE_KINDS, withoutScheme } from "./forges";

interface Props {
  origin: string;
  kind: ForgeKind;
  onChange: (kind: ForgeKind) => void;
}

export function AllowHost({ origin, kind, onChange }: Props) {
  return (
    <div className="form-question">
      <p role="alert">
        This server may not contact <strong>{withoutScheme(origin)}</strong> yet. If you allow it,
        everyone in the portal can add its repositories.
      </p>
      <Select label="It runs" options={FORGE_KINDS} value={kind} onChange={onChange} />
    </div>
  );
}

export function AskForHost() {
  const hosts = useAnswer(hostsQuery, {}).data?.forgeHosts ?? [];
  return (
    <p className="hint">
      Ask an admin of this portal to allow it on the Forge hosts page.{" "}
      {hosts.length > 0 &&
        `Allowed now: ${hosts.map(({ origin }) => withoutScheme(origin)).join(", ")}.`}
    </p>
  );
}
