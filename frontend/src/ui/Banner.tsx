import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  /** Buttons, on the right. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** Says that something is amiss, above a page that still works. */
export function Banner({ icon: Icon, title, actions, children }: Props) {
  return (
    <div className="banner" role="status" aria-label={title}>
      <Icon size={16} aria-hidden />
      <div className="setting-text">
        <strong>{title}</strong>
        {children && <div className="muted">{children}</div>}
      </div>
      {actions && <div className="setting-controls">{actions}</div>}
    </div>
  );
}
