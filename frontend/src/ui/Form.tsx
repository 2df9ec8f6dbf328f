import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Form as AriaForm, Button, type ButtonProps } from "react-aria-components";
import { messageOf } from "../api/client";
import { Sentence } from "./Sentence";
import { useAction } from "./useAction";

interface Props {
  /** What the button says. */
  action: string;
  /** What it rejects with is shown, and what was typed stays. */
  onSubmit: () => unknown;
  /** Adds a Cancel button. */
  onCancel?: () => void;
  isDestructive?: boolean;
  /** Puts the fields and the button in one row. */
  isInline?: boolean;
  /** A way out of an error, shown under it. */
  remedy?: (error: unknown) => ReactNode;
  children?: ReactNode;
}

export function Form(props: Props) {
  const { action, onSubmit, onCancel, isDestructive, isInline, remedy, children } = props;
  const { run, isPending, error } = useAction(onSubmit);
  return (
    <AriaForm
      className={isInline ? "form inline" : "form"}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes an event on from a dialog to the form that opened it.
        event.stopPropagation();
        void run();
      }}
    >
      {children}
      {error !== undefined && (
        <div className="form-failure">
          <Refused error={error} />
          {remedy?.(error)}
        </div>
      )}
      <div className="form-actions">
        {onCancel && (
          <Button
            className="button"
            autoFocus={isDestructive}
            isDisabled={isPending}
            onPress={onCancel}
          >
            Cancel
          </Button>
        )}
        <BusyButton
          type="submit"
          className={`button${isInline ? "" : " primary"}${isDestructive ? " danger" : ""}`}
          isPending={isPending}
        >
          {action}
        </BusyButton>
      </div>
    </AriaForm>
  );
}

/** While `isPending` it turns a spinner, keeps the focus and takes no press. */
export function BusyButton(props: ButtonProps & { children: ReactNode }) {
  // React Aria's own `isPending` leaves an announcement that points at a button long gone.
  const { isPending, onPress, children, ...button } = props;
  return (
    <Button
      className="button"
      aria-disabled={isPending || undefined}
      onPress={isPending ? undefined : onPress}
      {...button}
    >
      {isPending && <span className="spinner" />}
      {children}
    </Button>
  );
}

/** Why an action failed, if it did. */
export function Refused({ error }: { error: unknown }) {
  if (error === undefined) return null;
  return (
    <p className="problem" role="alert">
      <CircleAlert size={13} aria-hidden />
      <Sentence>{messageOf(error)}</Sentence>
    </p>
  );
}
