import { Link } from "@tanstack/react-router";
import { codeOf, type Failed } from "../api/client";
import type { Source } from "../api/projects";
import { settingsLink } from "../links";

/** The way to the project's token, where another one would help and the reader may set it. */
export function TokenLink({ source, failed }: { source: Source; failed: Failed | undefined }) {
  const code = codeOf(failed?.error);
  // A forge allows far fewer requests without a token.
  const helps = code === "FORGE_DENIED" || (code === "FORGE_RATE_LIMITED" && !source.hasToken);
  if (!helps || source.role !== "ADMIN") return null;
  return (
    <Link {...settingsLink(source.name)} className="button">
      {source.hasToken ? "Replace token" : "Add token"}
    </Link>
  );
}
