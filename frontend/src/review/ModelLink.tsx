import { Link, useNavigate } from "@tanstack/react-router";
import { Box } from "lucide-react";
import { useCommands } from "../commands/registry";
import { modelLink } from "../links";
import { splitTarget } from "../names";
import { useView } from "../useView";
import type { ReviewProps } from "./ModelComparison";

/** Leads to the reviewed model's own page, on the side that is on show. */
export function ModelLink({ project, review, target }: ReviewProps & { target: string }) {
  const navigate = useNavigate();
  const { mode, call } = useView().search;
  const model = review.models.find((each) => each.target === target);
  const isOld = model?.status === "REMOVED" || (mode === "before" && model?.status !== "ADDED");
  const link = isOld
    ? modelLink(project, { model: model?.renamedFrom ?? target, rev: review.base, call })
    : modelLink(project, { model: target, rev: review.head, call });
  const title = `Open the page of ${splitTarget(target).name}`;
  useCommands("Page", [{ title, run: () => void navigate(link) }]);
  return (
    <Link {...link} className="icon-button" aria-label={title} title={title}>
      <Box size={16} aria-hidden />
    </Link>
  );
}
