import { Link } from "@tanstack/react-router";
import { type ReactNode, useEffect } from "react";
import { AccountMenu } from "../account/AccountMenu";
import { IS_GUEST } from "../api/guest";
import { Commands } from "../commands/Commands";
import mark from "../theme/mark.svg";

interface Props {
  /** For the browser's tab. */
  title: string;
  /** Adds a link back to the project. */
  project?: string;
  heading?: ReactNode;
  actions?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

export function Screen({ title, project, heading, actions, footer, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Layerdiff`;
  }, [title]);
  const brand = (
    <>
      <img src={mark} alt="" width={20} height={20} />
      <span>Layerdiff</span>
    </>
  );
  return (
    <div className="screen">
      <header className="masthead">
        {IS_GUEST ? (
          <div className="brand">{brand}</div>
        ) : (
          <Link to="/" className="brand">
            {brand}
          </Link>
        )}
        {project && !IS_GUEST && (
          <Link to="/p/$project" params={{ project }} className="crumb" title={project}>
            <span className="clipped">{project}</span>
          </Link>
        )}
        {heading && <div className="crumb heading">{heading}</div>}
        <div className="masthead-actions">
          <Commands project={project} />
          {actions}
          <AccountMenu />
        </div>
      </header>
      <main>{children}</main>
      {footer && <footer className="footer">{footer}</footer>}
    </div>
  );
}
