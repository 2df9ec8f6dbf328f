import { Link } from "@tanstack/react-router";
import { Lock } from "lucide-react";
import { useSession } from "../account/session";
import { Reading } from "../api/client";
import { Hosts } from "../hosts/Hosts";
import { Notice } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { SettingsPage } from "../ui/Settings";

export function HostsPage() {
  const { isAdmin } = useSession();
  return (
    <Reading>
      <Screen title="Forge hosts">
        {isAdmin ? (
          <SettingsPage
            title="Forge hosts"
            about="The server fetches repositories and pull requests from these hosts, and from no others."
          >
            <Hosts />
          </SettingsPage>
        ) : (
          <Notice icon={Lock} title="This page is for admins">
            <p>An admin of the portal chooses the hosts that it may contact.</p>
            <Link to="/" className="button">
              All projects
            </Link>
          </Notice>
        )}
      </Screen>
    </Reading>
  );
}
