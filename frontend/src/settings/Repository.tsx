import { FORGE_KINDS } from "../hosts/forges";
import { type Fetched, Freshness, RefreshButton } from "../project/Refresh";
import { Refused } from "../ui/Form";
import { Section, Setting } from "../ui/Settings";
import { ChangeToken, RemoveToken } from "./Token";

export function Repository({ source, jobs }: Fetched) {
  const { name, url, folder, forge, role, hasToken, problem } = source;
  const kind = FORGE_KINDS.find(({ id }) => id === forge)?.label ?? "Its host is no longer allowed";
  return (
    <Section title="Repository">
      <Setting
        title={url ?? folder ?? "A folder on the server"}
        detail={
          <>
            {url ? kind : "Read from the server's disk, and never written to"}
            <Refused error={problem ?? undefined} />
          </>
        }
      >
        <div className="freshness">
          <Freshness source={source} jobs={jobs} />
        </div>
        <RefreshButton source={source} jobs={jobs} />
      </Setting>
      {url && (
        <Setting
          title="Access token"
          detail={
            hasToken
              ? "Stored encrypted, and never shown"
              : "None: it is read as a public repository"
          }
        >
          {role === "ADMIN" && <ChangeToken source={source} />}
          {role === "ADMIN" && hasToken && <RemoveToken project={name} />}
        </Setting>
      )}
    </Section>
  );
}
