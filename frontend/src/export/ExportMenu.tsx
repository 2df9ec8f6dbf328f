/** Offers the picture as a file, in a menu and as commands. */

import { CircleAlert, ImageDown, X } from "lucide-react";
import { useEffect, useState } from "react";
import { Header, Menu, MenuItem, MenuSection, MenuTrigger, Popover } from "react-aria-components";
import type { ViewSearch } from "../address";
import { messageOf } from "../api/client";
import type { Revisions } from "../code/CodePane";
import { useCommands } from "../commands/registry";
import { type Highlight, NO_HIGHLIGHT } from "../diagram/highlight";
import type { Picture } from "../diagram/picture";
import { type Theme, useTheme } from "../theme/theme";
import { download } from "../ui/download";
import { IconButton } from "../ui/IconButton";
import { captionOf } from "./caption";
import { fileName } from "./printable";
import "./export.css";

interface Props {
  picture: Picture;
  highlight: Highlight;
  revisions: Revisions;
  search: ViewSearch;
}

const WAYS = [
  { title: "Download SVG", format: "svg", isCopied: false },
  { title: "Download PNG", format: "png", isCopied: false },
  { title: "Copy PNG", format: "png", isCopied: true },
] as const;

const NEWS_MILLISECONDS = 4000;

export function ExportMenu({ picture, highlight, revisions, search }: Props) {
  const current = useTheme();
  const [news, setNews] = useState<{ text: string; kind: "busy" | "done" | "failed" }>();
  useEffect(() => {
    if (news?.kind !== "done") return;
    const timer = setTimeout(() => setNews(undefined), NEWS_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [news]);

  async function run({ format, isCopied }: (typeof WAYS)[number], theme: Theme) {
    const caption = captionOf(picture, revisions, search);
    // A traced path is part of what the picture says. A mere selection is not.
    const sheet = { picture, caption, highlight: search.trace ? highlight : NO_HIGHLIGHT };
    setNews({ text: "Drawing the picture…", kind: "busy" });
    const making = import("./files").then(
      (files) => files[format](sheet, theme),
      () => Promise.reject(new Error("The server cannot be reached. Reload once it is back.")),
    );
    try {
      const copying = isCopied && copy(making.then(({ blob }) => blob));
      const { blob, width, height, isReduced } = await making;
      if (isCopied && !(await copying)) {
        throw new Error("The browser did not allow copying. Download the PNG instead.");
      }
      const name = fileName(caption.name, format);
      if (!isCopied) download(name, blob);
      const size = isReduced ? `, scaled down to ${width} × ${height} pixels` : "";
      setNews({
        text: `${isCopied ? "Copied the PNG" : `Downloaded ${name}`}${size}`,
        kind: "done",
      });
    } catch (error) {
      setNews({ text: messageOf(error), kind: "failed" });
    }
  }

  const offersIn = (theme: Theme, suffix: string) =>
    WAYS.map((way) => ({
      title: way.title + suffix,
      label: way.title,
      run: () => void run(way, theme),
    }));
  const offers = offersIn(current, "");
  const onPaper = current === "ink" ? offersIn("paper", " in Paper") : [];
  useCommands("Export", [...offers, ...onPaper]);
  const item = ({ title, label, run }: (typeof offers)[number]) => (
    <MenuItem key={title} className="option" aria-label={title} onAction={run}>
      {label}
    </MenuItem>
  );
  return (
    <>
      <MenuTrigger>
        <IconButton icon={ImageDown} label="Export picture" />
        <Popover className="popover" placement="top end" offset={8}>
          <Menu className="options export-menu">
            {offers.map(item)}
            {onPaper.length > 0 && (
              <MenuSection>
                <Header className="eyebrow">In Paper, for a document</Header>
                {onPaper.map(item)}
              </MenuSection>
            )}
          </Menu>
        </Popover>
      </MenuTrigger>
      {news && (
        <div
          key={news.kind}
          className="tooltip export-news"
          role={news.kind === "failed" ? "alert" : "status"}
        >
          {news.kind === "failed" && <CircleAlert size={14} aria-hidden />}
          <span>{news.text}</span>
          {news.kind === "failed" && (
            <IconButton icon={X} label="Dismiss" onPress={() => setNews(undefined)} />
          )}
        </div>
      )}
    </>
  );
}

/** Takes a promise, since a browser lets the clipboard be claimed only during the click. */
async function copy(image: Promise<Blob>): Promise<boolean> {
  // The caller reports why the image could not be made.
  image.catch(() => undefined);
  try {
    await navigator.clipboard.write([new ClipboardItem({ "image/png": image })]);
    return true;
  } catch {
    return false;
  }
}
