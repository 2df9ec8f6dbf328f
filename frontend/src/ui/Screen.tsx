import { Link } from "@tanstack/react-router";
import { type ReactNode, useEffect } from "react";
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
  return (
    <div className="screen">
      <header className="masthead">
        <Link to="/" className="brand">
          <img src={mark} alt="" width={20} height={20} />
          <span>Layerdiff</span>
        </Link>
        {project && (
          <Link to="/p/$project" params={{ project }} className="crumb" title={project}>
            <span className="clipped">{project}</span>
          </Link>
        )}
        {heading && <div className="crumb heading">{heading}</div>}
        <div className="masthead-actions">
          <Commands project={project} />
          {actions}
        </div>
      </header>
      <main>{children}</main>
      {footer && <footer className="footer">{footer}</footer>}
    </div>
  );
}
