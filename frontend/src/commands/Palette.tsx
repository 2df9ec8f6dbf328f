import { SearchIcon } from "lucide-react";
import { useState } from "react";
import {
  Header,
  Input,
  ListBox,
  ListBoxItem,
  ListBoxSection,
  TextField,
} from "react-aria-components";
import { IS_GUEST } from "../api/guest";
import { groupBy } from "../collections";
import { search } from "../search";
import { Filter } from "../ui/Filter";
import { Busy, Problem } from "../ui/Notice";
import { Keys } from "./Keys";
import { ACTION_GROUPS, availableCommands } from "./registry";
import { type Entry, useDestinations } from "./useDestinations";

/** Of a list such as the models: before anything is typed, and after. */
const [FEW, MOST] = [5, 12];

const isAction = (group: string) => ACTION_GROUPS.some((each) => each === group);

const NOWHERE = { leading: [], entries: [], trailing: [], failed: undefined, isLoading: false };
const useReachable = IS_GUEST ? () => NOWHERE : useDestinations;

interface Props {
  project: string | undefined;
  onRun: (run: () => void) => void;
}

export function Palette({ project, onRun }: Props) {
  const [query, setQuery] = useState("");
  const text = query.trim();
  const { leading, entries, trailing, failed, isLoading } = useReachable(project, text);
  const offered: Entry[] = [...availableCommands(), ...entries];
  // Groups come in the order of their best matches.
  const groups = groupBy([...leading, ...search(offered, text), ...trailing], ({ group }) => group);
  const elsewhere = IS_GUEST
    ? "A command, model or file"
    : "A command, project or pull request URL";
  const first = [...groups.values()][0]?.[0];

  return (
    <Filter
      className="palette"
      query={query}
      onQuery={setQuery}
      onFirst={first && (() => onRun(first.run))}
    >
      <TextField className="modal-head" aria-label="Search" autoFocus>
        <SearchIcon size={16} aria-hidden />
        <Input
          role="combobox"
          aria-expanded
          placeholder={project ? "A command, model, commit, #number or BASE...HEAD" : elsewhere}
        />
      </TextField>
      <ListBox className="options" aria-label="Results" shouldFocusWrap>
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
    </Filter>
  );
}
