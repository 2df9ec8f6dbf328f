import { ChevronDown } from "lucide-react";
import { useState } from "react";
import {
  Button,
  ComboBox,
  Group,
  Header,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  ListBoxSection,
  Popover,
} from "react-aria-components";
import type { Project } from "../api/queries";
import { groupBy } from "../collections";
import { matchesWords } from "../search";
import { suggestedRevisions } from "./revisions";

/** A mirror can have thousands of refs. Typing narrows them down. */
const MOST_IN_GROUP = 12;

interface Props {
  label: string;
  project: Project;
  value: string;
  onChange: (value: string) => void;
}

/** Suggests refs and recent commits, and takes anything else that git reads as a revision. */
export function RevisionField({ label, project, value, onChange }: Props) {
  const [query, setQuery] = useState("");
  const matching = suggestedRevisions(project).filter(({ revision, detail }) =>
    matchesWords(`${revision} ${detail}`, query),
  );
  return (
    <ComboBox
      className="revision-field"
      allowsCustomValue
      inputValue={value}
      onInputChange={(text) => {
        onChange(text);
        setQuery(text);
      }}
      onOpenChange={(isOpen, trigger) => isOpen && trigger !== "input" && setQuery("")}
      defaultFilter={() => true}
    >
      <Label>{label}</Label>
      <Group className="field">
        <Input placeholder="Branch, tag or commit" spellCheck={false} />
        <Button className="icon-button">
          <ChevronDown size={14} aria-hidden />
        </Button>
      </Group>
      <Popover className="popover revisions" placement="bottom start" offset={6} maxHeight={400}>
        <ListBox className="options">
          {[...groupBy(matching, (each) => each.group)].map(([group, suggestions]) => (
            <ListBoxSection key={group}>
              <Header className="eyebrow">{group}</Header>
              {suggestions.slice(0, MOST_IN_GROUP).map(({ revision, detail }) => (
                <ListBoxItem
                  key={revision}
                  id={`${group}:${revision}`}
                  className="option"
                  textValue={revision}
                >
                  <code>{revision}</code>
                  <span className="muted">{detail}</span>
                </ListBoxItem>
              ))}
            </ListBoxSection>
          ))}
        </ListBox>
      </Popover>
    </ComboBox>
  );
}
