import { type LinkOptions, useRouter } from "@tanstack/react-router";
import { Check, Link } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Popover } from "react-aria-components";
import { useCommands } from "../commands/registry";
import { isUncommitted, revisionLabel } from "../names";
import { copyText } from "./clipboard";
import { IconButton } from "./IconButton";

const COPIED_MILLISECONDS = 4000;

interface Props {
  /** This view with commit ids for names, so that it outlasts a moving branch. */
  link: LinkOptions;
  /** The revisions in that link. */
  revisions: string[];
}

export function CopyLink({ link, revisions }: Props) {
  const address = location.origin + useRouter().buildLocation(link).href;
  const anchor = useRef<HTMLSpanElement>(null);
  const [attempt, setAttempt] = useState<{ address: string; isCopied: boolean }>();
  const isCopied = attempt?.address === address && attempt.isCopied;
  const loose = [...new Set(revisions.filter(isUncommitted))].map(revisionLabel);
  const caveat =
    loose.length > 0 &&
    `The ${loose.join(" and the ").toLowerCase()} cannot be pinned: the link shows the files as they are when it is opened.`;
  useEffect(() => {
    if (!attempt?.isCopied || caveat) return;
    const timer = setTimeout(() => setAttempt(undefined), COPIED_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [attempt, caveat]);

  const copy = async () => setAttempt({ address, isCopied: await copyText(address) });
  useCommands("Page", [{ title: "Copy link", keys: ["y"], run: copy }]);
  return (
    <span className="copy-link" ref={anchor}>
      <span role="status">{isCopied && !caveat && "Link copied"}</span>
      <IconButton
        icon={isCopied ? Check : Link}
        label={isCopied ? "Link copied" : "Copy link"}
        shortcut="Y"
        onPress={copy}
      />
      <Popover
        className="popover"
        aria-label="Link to this view"
        triggerRef={anchor}
        placement="bottom end"
        offset={6}
        isOpen={attempt?.address === address && Boolean(!isCopied || caveat)}
        onOpenChange={() => setAttempt(undefined)}
      >
        <div className="sheet">
          <section>
            <h2>{isCopied ? "Link copied" : "Copy this link"}</h2>
            {!isCopied && <p className="muted">The browser keeps its clipboard from this page.</p>}
            <div className="field">
              <input
                aria-label="Link"
                readOnly
                // biome-ignore lint/a11y/noAutofocus: the popover opens so that this can be copied
                autoFocus
                value={address}
                onFocus={({ target }) => target.select()}
              />
            </div>
            {caveat && <p className="muted">{caveat}</p>}
          </section>
        </div>
      </Popover>
    </span>
  );
}
