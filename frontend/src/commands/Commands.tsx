/** The palette and the shortcut sheet, which every page has. */

import { SearchIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, Dialog, Modal, ModalOverlay } from "react-aria-components";
import { flushSync } from "react-dom";
import { chooseTheme, type ThemeChoice, useThemeChoice } from "../theme/theme";
import { Keys, MODIFIER } from "./Keys";
import { Palette } from "./Palette";
import { useCommands } from "./registry";
import { ShortcutSheet } from "./ShortcutSheet";
import "./commands.css";

const THEMES: [ThemeChoice, title: string, detail: string][] = [
  ["system", "Theme: System", "Follow the system's setting"],
  ["ink", "Theme: Ink", "Dark"],
  ["paper", "Theme: Paper", "Light"],
];

export function Commands({ project }: { project: string | undefined }) {
  const [shown, setShown] = useState<"Command palette" | "Keyboard shortcuts">();
  const theme = useThemeChoice();
  useCommands("Page", [
    { title: "Keyboard shortcuts", keys: ["?"], run: () => setShown("Keyboard shortcuts") },
    ...THEMES.map(([choice, title, detail]) => ({
      title,
      detail: choice === theme ? `${detail} · in use` : detail,
      run: () => chooseTheme(choice),
    })),
  ]);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
      if (event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      event.stopPropagation();
      setShown((current) => (current === "Command palette" ? undefined : "Command palette"));
    }
    // On the way down, since fields and the code pane keep their keys to themselves.
    window.addEventListener("keydown", onKeyDown, true);
    return () => window.removeEventListener("keydown", onKeyDown, true);
  }, []);

  function runAfterClosing(run: () => void) {
    flushSync(() => setShown(undefined));
    // The dialog gives the focus back in the next frame, and a command may want to move it on.
    requestAnimationFrame(() => run());
  }

  return (
    <>
      <Button
        className="quiet-button palette-button"
        aria-label="Search and commands"
        aria-keyshortcuts="Control+K Meta+K"
        onPress={() => setShown("Command palette")}
      >
        <SearchIcon size={15} aria-hidden />
        <Keys keys={[MODIFIER, "k"]} />
      </Button>
      {shown && (
        <ModalOverlay
          className="veil"
          isDismissable
          isOpen
          onOpenChange={() => setShown(undefined)}
        >
          <Modal className="modal">
            <Dialog key={shown} aria-label={shown}>
              {shown === "Command palette" ? (
                <Palette project={project} onRun={runAfterClosing} />
              ) : (
                <ShortcutSheet onClose={() => setShown(undefined)} />
              )}
            </Dialog>
          </Modal>
        </ModalOverlay>
      )}
    </>
  );
}
