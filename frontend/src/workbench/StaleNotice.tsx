import { History } from "lucide-react";
import { useRefresh } from "../api/client";

export function StaleNotice() {
  const refresh = useRefresh();
  return (
    <span className="stale" role="status" aria-label="Stale">
      <History size={13} aria-hidden />
      Stale: the files have changed
      <button type="button" onClick={refresh}>
        Refresh
      </button>
    </span>
  );
}
