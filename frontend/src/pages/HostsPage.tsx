import { useSession } from "../account/session";
import { Reading } from "../api/client";
import { Hosts } from "../hosts/Hosts";
import { Screen } from "../ui/Screen";
import { SettingsPage } from "../ui/Settings";
import { AdminsOnlyPage } from "./ErrorPages";

export function HostsPage() {
  const { isAdmin } = useSession();
  if (!isAdmin) {
    const reason = "An admin of the portal chooses the hosts that it may contact.";
    return <AdminsOnlyPage title="Forge hosts" reason={reason} />;
  }
  return (
    <Reading>
      <Screen title="Forge hosts">
        <SettingsPage
          title="Forge hosts"
          about="The server fetches repositories and pull requests from these hosts, and from no others."
        >
          <Hosts />
        </SettingsPage>
      </Screen>
    </Reading>
  );
}
