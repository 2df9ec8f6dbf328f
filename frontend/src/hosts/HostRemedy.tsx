import { useState } from "react";
import { useSession } from "../account/session";
import { useAnswer, useMutate } from "../api/client";
import { allowHostMutation, hostsQuery } from "../api/projects";
import { Select } from "../ui/Fields";
import { BusyButton, Refused } from "../ui/Form";
import { useAction } from "../ui/useAction";
import { FORGE_KINDS, likelyKind, withoutScheme } from "./forges";
import "./hosts.css";

interface Props {
  origin: string;
  onAllowed: () => void;
}

/** What to do about a host that is not allowed: an admin allows it here, and others ask one. */
export function HostRemedy(props: Props) {
  return useSession().isAdmin ? <Allow key={props.origin} {...props} /> : <Ask />;
}

function Allow({ origin, onAllowed }: Props) {
  const mutate = useMutate();
  const [kind, setKind] = useState(likelyKind(origin));
  const { run, isPending, error } = useAction(async () => {
    await mutate(allowHostMutation, { url: origin, kind });
    onAllowed();
  });
  return (
    <div className="host-remedy">
      <p>
        You can let this server contact <strong>{withoutScheme(origin)}</strong>. Everyone in the
        portal can then add its repositories.
      </p>
      <Select label="It runs" options={FORGE_KINDS} value={kind} onChange={setKind} />
      <BusyButton isPending={isPending} onPress={() => run()}>
        Allow host and continue
      </BusyButton>
      <Refused error={error} />
    </div>
  );
}

function Ask() {
  const hosts = useAnswer(hostsQuery, {}).data?.forgeHosts ?? [];
  return (
    <p className="hint">
      Ask an admin of this portal to allow it on the Forge hosts page.{" "}
      {hosts.length > 0 &&
        `Allowed now: ${hosts.map(({ origin }) => withoutScheme(origin)).join(", ")}.`}
    </p>
  );
}
