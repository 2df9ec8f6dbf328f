import {
  CircleCheck,
  CircleHelp,
  CirclePlus,
  CircleX,
  type LucideIcon,
  OctagonAlert,
  TriangleAlert,
} from "lucide-react";
import type { Outcome } from "../api/queries";
import "./weights.css";

const ICONS: Record<Outcome, LucideIcon> = {
  BROKEN: OctagonAlert,
  FAILS: CircleX,
  DIFFERS: TriangleAlert,
  UNKNOWN: CircleHelp,
  LOADS: CircleCheck,
  NEW: CirclePlus,
};

/** What becomes of an old checkpoint, in a few words. */
export const OUTCOMES: Record<Outcome, string | null> = {
  BROKEN: "does not construct",
  FAILS: "fails to load",
  DIFFERS: "loads differently",
  UNKNOWN: "may not load",
  LOADS: "loads",
  NEW: null,
};

export function OutcomeIcon({ outcome, size = 15 }: { outcome: Outcome; size?: number }) {
  const Icon = ICONS[outcome];
  return <Icon className="outcome-icon" data-outcome={outcome} size={size} aria-hidden />;
}
