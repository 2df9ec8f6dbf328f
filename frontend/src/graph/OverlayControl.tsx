import { ChartBarDecreasing, Check } from "lucide-react";
import { Menu, MenuItem, MenuTrigger, Popover } from "react-aria-components";
import { useCommands } from "../commands/registry";
import { MEASURES, measuresOf, overlayOf } from "../diagram/measures";
import { IconButton } from "../ui/IconButton";
import type { Exploring } from "./useExploration";

/** A switch where the graph has one overlay, and a menu where it has several. */
export function OverlayControl(props: Pick<Exploring, "atlas" | "search" | "update">) {
  const { atlas, search, update } = props;
  const current = overlayOf(atlas, search.overlay);
  const offers = measuresOf(atlas).map((measure) => ({
    measure,
    title: `Show shares of the ${MEASURES[measure].whole}`,
    keys: [MEASURES[measure].key],
    run: () => update({ overlay: measure === current ? undefined : measure }),
  }));
  useCommands("Graph", offers);
  const [first] = offers;
  if (!first) return null;
  const button = { icon: ChartBarDecreasing, "aria-pressed": current !== undefined };
  if (offers.length === 1) {
    const shortcut = first.keys[0]?.toUpperCase();
    return <IconButton {...button} label={first.title} shortcut={shortcut} onPress={first.run} />;
  }
  return (
    <MenuTrigger>
      <IconButton {...button} label="Overlays" />
      <Popover className="popover" placement="top" offset={8}>
        <Menu className="options view-menu">
          {offers.map(({ measure, keys, run }) => (
            <MenuItem key={measure} className="option" textValue={measure} onAction={run}>
              <span>{MEASURES[measure].name}</span>
              {measure === current && <Check size={14} role="img" aria-label="on" />}
              <kbd aria-hidden>{keys[0]?.toUpperCase()}</kbd>
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
