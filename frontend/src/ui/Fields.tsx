/** The controls of a form. Each is controlled, by `value` or `isSelected` and `onChange`. */

import { Check, ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import * as Aria from "react-aria-components";

interface Labelled {
  label: string;
  /** Where what stands beside the control says as much. Screen readers still get the label. */
  hidesLabel?: boolean;
  /** Under the control. */
  hint?: ReactNode;
}

function Hint({ children }: { children: ReactNode }) {
  if (!children) return null;
  return (
    <Aria.Text slot="description" className="hint">
      {children}
    </Aria.Text>
  );
}

interface TextProps extends Labelled, Omit<Aria.TextFieldProps, "children" | "className"> {
  placeholder?: string;
  /** Says so beside the label. */
  isOptional?: boolean;
  /** For an address, a path or Python. */
  isCode?: boolean;
}

/** `type="password"` hides what is typed. */
export function TextField(props: TextProps) {
  const { label, hidesLabel, hint, placeholder, isOptional, isCode, ...field } = props;
  return (
    <Aria.TextField
      className="labelled"
      aria-label={hidesLabel ? label : undefined}
      autoComplete="off"
      {...field}
    >
      {!hidesLabel && (
        <Aria.Label>
          {label}
          {isOptional && <span className="muted"> · optional</span>}
        </Aria.Label>
      )}
      <div className="field" data-code={isCode || undefined}>
        <Aria.Input placeholder={placeholder} autoCapitalize="off" spellCheck={false} />
      </div>
      <Aria.FieldError className="problem" />
      <Hint>{hint}</Hint>
    </Aria.TextField>
  );
}

export interface Choice<Id> {
  id: Id;
  label: string;
  /** Beside the label, in the open list only. */
  detail?: string;
}

interface ChoiceProps<Id> extends Labelled {
  options: readonly Choice<Id>[];
  value: Id;
  onChange: (id: Id) => void;
  isDisabled?: boolean;
}

export function Select<Id extends string | number>(props: ChoiceProps<Id>) {
  const { label, hidesLabel, hint, options, onChange, ...select } = props;
  return (
    <Aria.Select
      className="labelled"
      aria-label={hidesLabel ? label : undefined}
      onChange={(id) => onChange(id as Id)}
      {...select}
    >
      {!hidesLabel && <Aria.Label>{label}</Aria.Label>}
      <Aria.Button className="select-button">
        <Aria.SelectValue className="clipped">
          {({ selectedText }) => selectedText}
        </Aria.SelectValue>
        <ChevronDown size={13} aria-hidden />
      </Aria.Button>
      <Hint>{hint}</Hint>
      <Aria.Popover className="popover choices" offset={4}>
        <Aria.ListBox className="options" items={options}>
          {({ label: text, detail }) => (
            <Aria.ListBoxItem className="option" textValue={text}>
              <Check size={13} aria-hidden />
              <span>{text}</span> {detail && <span className="hint">{detail}</span>}
            </Aria.ListBoxItem>
          )}
        </Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  );
}

/** A choice among a few, all on show. Its label is for screen readers. */
export function Segments<Id extends string>(props: Omit<ChoiceProps<Id>, "hint" | "hidesLabel">) {
  const { label, options, value, onChange, isDisabled } = props;
  return (
    <Aria.ToggleButtonGroup
      className="segments"
      aria-label={label}
      isDisabled={isDisabled}
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={([id]) => onChange(id as Id)}
    >
      {options.map((option) => (
        <Aria.ToggleButton key={option.id} id={option.id}>
          {option.label}
        </Aria.ToggleButton>
      ))}
    </Aria.ToggleButtonGroup>
  );
}

type SwitchProps = Omit<Labelled, "hint"> & Omit<Aria.SwitchProps, "children" | "className">;

export function Switch({ label, hidesLabel, ...control }: SwitchProps) {
  return (
    <Aria.Switch className="switch" aria-label={hidesLabel ? label : undefined} {...control}>
      <span className="switch-track" />
      {!hidesLabel && label}
    </Aria.Switch>
  );
}
