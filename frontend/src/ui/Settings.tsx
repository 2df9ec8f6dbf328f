/** The layout of a page of settings: sections, each a card of rows. */

import { type ReactNode, useId } from "react";
import { useFocusHeir } from "./useFocusHeir";

interface Titled {
  title: string;
  /** A sentence under the title. */
  about?: ReactNode;
  children: ReactNode;
}

/** Goes inside a `Screen`. */
export function SettingsPage({ title, about, children }: Titled) {
  return (
    <div className="page settings">
      <div>
        <h1>{title}</h1>
        {about && <p className="lead">{about}</p>}
      </div>
      {children}
    </div>
  );
}

/** A region named by its title. It holds `Setting`s, `NoRows` or a `Pending`. */
export function Section({ title, about, action, children }: Titled & { action?: ReactNode }) {
  const id = useId();
  return (
    <section aria-labelledby={id} tabIndex={-1}>
      <div className="settings-head">
        <div>
          <h2 id={id}>{title}</h2>
          {about && <p className="muted">{about}</p>}
        </div>
        {action}
      </div>
      <div className="rows">{children}</div>
    </section>
  );
}

interface SettingProps {
  title: ReactNode;
  detail?: ReactNode;
  /** Its controls, on the right. */
  children?: ReactNode;
}

/** One row: a group named by its title, so that its controls are told from the next row's. */
export function Setting({ title, detail, children }: SettingProps) {
  const id = useId();
  const heir = useFocusHeir();
  return (
    // biome-ignore lint/a11y/useSemanticElements: most rows are not part of a form
    <div className="setting" role="group" aria-labelledby={id} {...heir}>
      <div className="setting-text">
        <strong id={id}>{title}</strong>
        {detail && <div className="muted">{detail}</div>}
      </div>
      {children && <div className="setting-controls">{children}</div>}
    </div>
  );
}

/** Stands in for the rows of a section that has none. */
export function NoRows({ children }: { children: string }) {
  return (
    <div className="setting-block">
      <p className="muted">{children}</p>
    </div>
  );
}
