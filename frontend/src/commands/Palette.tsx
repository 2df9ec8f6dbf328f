import { SearchIcon } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import {
  Autocomplete,
  Header,
  Input,
  ListBox,
  ListBoxItem,
  ListBoxSection,
  TextField,
} from "react-aria-components";
import { groupBy } from "../collections";
import { search } from "../search";
import { Busy, Problem } from "../ui/Notice";
import { Keys } from "./Keys";
import { ACTION_GROUPS, availableCommands } from "./registry";
import { type Entry, useDestinations } from "./useDestinations";

/** Of a list such as the models: before anything is typed, and after. */
const [FEW, MOST] = [5, 12];

const isAction = (group: string) => ACTION_GROUPS.some((each) => each === group);

interface Props {
  project: string | undefined;
  onRun: (run: () => void) => void;
}

export function Palette({ project, onRun }: Props) {
  const [query, setQuery] = useState("");
  const text = query.trim();
  const { leading, entries, trailing, failed, isLoading } = useDestinations(project, text);
  const offered: Entry[] = [...availableCommands(), ...entries];
  // Groups come in the order of their best matches.
  const groups = groupBy([...leading, ...search(offered, text), ...trailing], ({ group }) => group);
  const list = useRef<HTMLDivElement>(null);
  // The list points at nothing when it opens and after a deletion. Enter then takes the first.
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    const first = [...groups.values()][0]?.[0];
    if (!first || list.current?.querySelector("[data-focused]")) return;
    event.preventDefault();
    event.stopPropagation();
    onRun(first.run);
  }

  return (
    <div className="palette" onKeyDownCapture={onKeyDown}>
      <Autocomplete inputValue={query} onInputChange={setQuery}>
        <TextField className="modal-head" aria-label="Search" autoFocus>
          <SearchIcon size={16} aria-hidden />
          <Input
            role="combobox"
            aria-expanded
            placeholder={
              project ? "A command, model, commit or BASE...HEAD" : "A command or project"
            }
          />
        </TextField>
        <ListBox ref={list} className="options" aria-label="Results" shouldFocusWrap>
          {[...groups].map(([group, members]) => (
            <ListBoxSection key={group} id={group}>
              <Header className="eyebrow">{group}</Header>
              {members
                .slice(0, isAction(group) ? undefined : text ? MOST : FEW)
                .map(({ title, detail, keys, run }, index) => (
                  <ListBoxItem
                    key={index}
                    id={`${group} ${index}`}
                    textValue={title}
                    className="option"
                    onAction={() => onRun(run)}
                  >
                    <span className="clipped">{title}</span>{" "}
                    {detail && <span className="muted">{detail}</span>}
                    {keys && <Keys keys={keys.slice(0, 1)} />}
                  </ListBoxItem>
                ))}
            </ListBoxSection>
          ))}
        </ListBox>
      </Autocomplete>
      <div className="palette-foot">
        {failed ? (
          <Problem failed={failed} />
        ) : isLoading ? (
          <Busy>Searching</Busy>
        ) : (
          <p role="status">{groups.size === 0 && "Nothing matches."}</p>
        )}
        <p>
          <Keys keys={["↑", "↓"]} /> move <Keys keys={["Enter"]} /> run <Keys keys={["Escape"]} />{" "}
          close
        </p>
      </div>
    </div>
  );
}
