import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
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

const MOST_OPTIONS = 200;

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
  const [query, setQuery] = useState("");
  const matching = options.filter(({ id }) => matchesWords(id, query));
  return (
    <DialogTrigger onOpenChange={() => setQuery("")}>
      <Button className="quiet-button">
        {children}
        <ChevronDown size={13} aria-hidden />
      </Button>
      <Popover className="popover" placement="bottom start" offset={6}>
        <Dialog className="chooser" aria-label={label}>
          {({ close }) => (
            <Autocomplete inputValue={query} onInputChange={setQuery}>
              <Search label={`Search ${label.toLowerCase()}`} autoFocus />
              <ListBox
                className="options"
                aria-label={label}
                items={matching.slice(0, MOST_OPTIONS)}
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
              {matching.length > MOST_OPTIONS && (
                <p className="no-options">
                  Search to see the other {matching.length - MOST_OPTIONS}.
                </p>
              )}
            </Autocomplete>
          )}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}
