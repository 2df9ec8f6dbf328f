import { Link } from "@tanstack/react-router";
import { Settings } from "lucide-react";
import type { ReactNode } from "react";
import { useSession } from "../account/session";
import { withoutScheme } from "../hosts/forges";
import { settingsLink } from "../links";
import { type Fetched, Freshness, RefreshButton } from "./Refresh";
import "./project.css";

/** `children` go beside the name. */
export function ProjectHead({ source, jobs, children }: Fetched & { children: ReactNode }) {
  const { name, url, folder, isReady } = source;
  const { isReadOnly } = useSession();
  return (
    <div className="project-head">
      <div className="page-head">
        <h1>{name}</h1>
        {children}
      </div>
      <div className="setting-controls">
        {isReady && <RefreshButton source={source} jobs={jobs} />}
        {!isReadOnly && (
          <Link {...settingsLink(name)} className="button">
            <Settings size={13} aria-hidden />
            Settings
          </Link>
        )}
      </div>
      {url ? (
        <a className="project-place clipped" href={url} target="_blank" rel="noreferrer">
          {withoutScheme(url)}
        </a>
      ) : (
        <span className="project-place clipped">{folder ?? "A folder on the server"}</span>
      )}
      <div className="freshness">{isReady && <Freshness source={source} jobs={jobs} />}</div>
    </div>
  );
}
