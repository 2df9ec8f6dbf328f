import { CircleAlert, CirclePause, type LucideIcon } from "lucide-react";
import type { Fault } from "../diagram/execution";

export const FAULT_ICONS: Record<Fault["status"], LucideIcon> = {
  error: CircleAlert,
  interrupted: CirclePause,
};

export function FaultBadge({ fault: { status, label } }: { fault: Fault }) {
  const Icon = FAULT_ICONS[status];
  return (
    <span className="badge" data-status={status}>
      <Icon size={11} strokeWidth={2.75} aria-hidden />
      {label}
    </span>
  );
}
