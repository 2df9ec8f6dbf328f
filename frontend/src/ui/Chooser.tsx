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
import { search } from "../search";
import { Search } from "./Search";

const MOST_OPTIONS = 200;

interface Option {
  id: string;
  /** Searched with the id. */
  detail?: string;
  content: ReactNode;
}

interface Props {
  /** Names the list, such as `Changed files`. */
  label: string;
  options: Option[];
  /** Makes an option of whatever was typed. */
  typed?: (text: string) => Option;
  /** Under the options, while they are on their way or have failed. */
  status?: ReactNode;
  onOpen?: () => void;
  selected: string | undefined;
  onChoose: (id: string) => void;
  /** What the button says. */
  children: ReactNode;
}

/** A button that opens a searchable list. Options are searched by their id. */
export function Chooser(props: Props) {
  const { label, options, typed, status, selected, onOpen, onChoose, children } = props;
  const [query, setQuery] = useState("");
  const text = query.trim();
  const matching: Option[] = search(
    options.map((option) => ({ ...option, title: option.id })),
    text,
  );
  if (typed && text && !options.some(({ id }) => id === text)) matching.push(typed(text));
  return (
    <DialogTrigger
      onOpenChange={(isOpen) => {
        setQuery("");
        if (isOpen) onOpen?.();
      }}
    >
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
                renderEmptyState={() => !status && <p className="no-options">Nothing matches.</p>}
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
              {status && <div className="no-options">{status}</div>}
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
