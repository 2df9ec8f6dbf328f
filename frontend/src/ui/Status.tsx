import { CornerDownRight, type LucideIcon, Minus, Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Status } from "../api/records";

export const STATUS_ICONS: Record<Status, LucideIcon | null> = {
  added: Plus,
  removed: Minus,
  modified: Pencil,
  inputs: CornerDownRight,
  // Every question mark of the icon set has a ring, which is a blot at this size.
  unresolved: null,
};

export function StatusIcon({ status }: { status: Status }) {
  const Icon = STATUS_ICONS[status];
  return (
    <span className="status-icon" data-status={status} aria-hidden>
      {Icon ? <Icon size={11} strokeWidth={2.75} /> : "?"}
    </span>
  );
}

interface BadgeProps {
  status: Status;
  title?: string;
  children: ReactNode;
}

export function Badge({ status, title, children }: BadgeProps) {
  return (
    <span className="badge" data-status={status} title={title}>
      <StatusIcon status={status} />
      {children}
    </span>
  );
}
