import { useRouter } from "@tanstack/react-router";
import { Check, Link } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../ui/IconButton";
import { useView } from "../useView";
import type { ReviewProps } from "./ModelComparison";

/** Copies this view's address with commit ids for names, so that it outlasts a moving branch. */
export function CopyLink({ project, review, target }: ReviewProps & { target?: string }) {
  const { search } = useView();
  const [copied, setCopied] = useState<string>();
  const { href } = useRouter().buildLocation({
    to: "/p/$project/review/$",
    params: { project, _splat: `${review.base}...${review.head}` },
    search: { ...search, model: target },
  });
  async function copy() {
    await navigator.clipboard.writeText(location.origin + href);
    setCopied(href);
  }
  return copied === href ? (
    <IconButton icon={Check} label="Link copied" onPress={copy} />
  ) : (
    <IconButton icon={Link} label="Copy link" onPress={copy} />
  );
}
