import { type ErrorComponentProps, Link } from "@tanstack/react-router";
import { CircleAlert, Lock, Signpost } from "lucide-react";
import { Reading } from "../api/client";
import { Notice } from "../ui/Notice";
import { Screen } from "../ui/Screen";

export function MissingPage({ reason = "Nothing lives at this address." }: { reason?: string }) {
  return (
    <Reading>
      <Screen title="Page not found" heading={<h1>Not found</h1>}>
        <Notice icon={Signpost} title="Page not found">
          <p>{reason}</p>
          <Link to="/" className="button">
            All projects
          </Link>
        </Notice>
      </Screen>
    </Reading>
  );
}

export function AdminsOnlyPage({ title, reason }: { title: string; reason: string }) {
  return (
    <Reading>
      <Screen title={title} heading={<h1>{title}</h1>}>
        <Notice icon={Lock} title="This page is for admins">
          <p>{reason}</p>
          <Link to="/" className="button">
            All projects
          </Link>
        </Notice>
      </Screen>
    </Reading>
  );
}

export function CrashPage({ error }: ErrorComponentProps) {
  return (
    <Reading>
      <Screen title="Error" heading={<h1>Error</h1>}>
        <Notice icon={CircleAlert} title="This page could not be shown" role="alert">
          <p>{error instanceof Error ? error.message : String(error)}</p>
          <button type="button" className="button" onClick={() => location.reload()}>
            Reload
          </button>
        </Notice>
      </Screen>
    </Reading>
  );
}
