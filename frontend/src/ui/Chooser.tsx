import { type ReactNode, useState } from "react";
import { ListBox, ListBoxItem } from "react-aria-components";
import { search } from "../search";
import { closing, Disclosure } from "./Disclosure";
import { Filter } from "./Filter";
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
export function Chooser({ onOpen, children, ...list }: Props) {
  return (
    <Disclosure
      label={list.label}
      summary={children}
      panelClass="chooser"
      placement="bottom start"
      maxHeight={440}
      onOpen={onOpen}
    >
      {(close) => <Options {...list} onChoose={closing(list.onChoose, close)} />}
    </Disclosure>
  );
}

function Options({ label, options, typed, status, selected, onChoose }: Omit<Props, "children">) {
  const [query, setQuery] = useState("");
  const text = query.trim();
  const matching = search(
    options.map((option) => ({ ...option, title: option.id })),
    text,
  );
  const shown: Option[] = matching.slice(0, MOST_OPTIONS);
  if (typed && text && !options.some(({ id }) => id === text)) shown.push(typed(text));
  const [first] = shown;
  return (
    <Filter query={query} onQuery={setQuery} onFirst={first && (() => onChoose(first.id))}>
      <div className="chooser-head">
        <Search label={`Search ${label.toLowerCase()}`} autoFocus />
      </div>
      <ListBox
        className="options"
        aria-label={label}
        items={shown}
        onAction={(id) => onChoose(String(id))}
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
        <p className="no-options">Search to see the other {matching.length - MOST_OPTIONS}.</p>
      )}
    </Filter>
  );
}
