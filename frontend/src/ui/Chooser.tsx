import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import {
  Autocomplete,
  Button,
  Dialog,
  DialogTrigger,
  ListBox,
  ListBoxItem,
  Popover,
} from "react-aria-components";
import { matchesWords } from "../names";
import { Search } from "./Search";

interface Props {
  /** Names the list, such as `Changed files`. */
  label: string;
  options: { id: string; content: ReactNode }[];
  selected: string | undefined;
  onChoose: (id: string) => void;
  /** What the button says. */
  children: ReactNode;
}

/** A button that opens a searchable list. Options are searched by their id. */
export function Chooser({ label, options, selected, onChoose, children }: Props) {
  return (
    <DialogTrigger>
      <Button className="quiet-button">
        {children}
        <ChevronDown size={13} aria-hidden />
      </Button>
      <Popover className="popover" placement="bottom start" offset={6}>
        <Dialog className="chooser" aria-label={label}>
          {({ close }) => (
            <Autocomplete filter={matchesWords}>
              <Search label={`Search ${label.toLowerCase()}`} autoFocus />
              <ListBox
                className="options"
                aria-label={label}
                items={options}
                onAction={(id) => {
                  onChoose(String(id));
                  close();
                }}
                renderEmptyState={() => <p className="no-options">Nothing matches.</p>}
              >
                {({ id, content }) => (
                  <ListBoxItem
                    className="option"
                    textValue={id}
                    data-current={id === selected || undefined}
                  >
                    {content}
                  </ListBoxItem>
                )}
              </ListBox>
            </Autocomplete>
          )}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}
