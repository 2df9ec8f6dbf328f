import { X } from "lucide-react";
import { type ReactNode, useReducer, useState } from "react";
import { Dialog as AriaDialog, Button, Heading, Modal, ModalOverlay } from "react-aria-components";
import { Form } from "./Form";
import { IconButton } from "./IconButton";
import { Activity } from "./useAction";

interface Props {
  title: string;
  isWide?: boolean;
  role?: "alertdialog";
  onClose: () => void;
  children: ReactNode;
}

/**
 * Open while it is mounted. A click beside it leaves it open, since it may hold typed text. So does
 * every way out while the server works on what it asked: that goes on, and its result must be seen.
 */
export function Dialog({ title, isWide, role, onClose, children }: Props) {
  const [actions, count] = useReducer((sum: number, step: number) => sum + step, 0);
  const isBusy = actions > 0;
  return (
    <ModalOverlay className="veil" isOpen isKeyboardDismissDisabled={isBusy} onOpenChange={onClose}>
      <Modal className={isWide ? "modal dialog wide" : "modal dialog"}>
        <AriaDialog role={role}>
          <div className="modal-head">
            <Heading slot="title">{title}</Heading>
            <IconButton icon={X} label="Close" isDisabled={isBusy} onPress={onClose} />
          </div>
          <div className="dialog-body">
            <Activity value={count}>{children}</Activity>
          </div>
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

interface ButtonProps extends Omit<Props, "onClose" | "children"> {
  /** What the button says. */
  label: ReactNode;
  /** The button's whole name, where each row of a list has one. */
  name?: string;
  buttonClass?: string;
  /** Rendered only while it is open, so a form inside starts empty each time. */
  children: (close: () => void) => ReactNode;
}

export function DialogButton(props: ButtonProps) {
  const { label, name, buttonClass = "button", children, ...dialog } = props;
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button
        className={buttonClass}
        aria-label={name}
        aria-haspopup="dialog"
        onPress={() => setOpen(true)}
      >
        {label}
      </Button>
      {isOpen && (
        <Dialog {...dialog} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}

interface QuestionProps {
  title: string;
  /** What the button that confirms says. */
  action: string;
  onConfirm: () => unknown;
  /** What will be lost. */
  children: ReactNode;
}

/** Asks before it destroys something, and closes once that is done. */
export function ConfirmDialog(props: QuestionProps & Pick<Props, "onClose">) {
  const { title, onClose, ...question } = props;
  return (
    <Dialog role="alertdialog" title={title} onClose={onClose}>
      <Question {...question} onClose={onClose} />
    </Dialog>
  );
}

/** The same, behind a button. */
export function Confirm(
  props: QuestionProps & Pick<ButtonProps, "label" | "name" | "buttonClass">,
) {
  const { action, onConfirm, children, ...button } = props;
  return (
    <DialogButton role="alertdialog" {...button}>
      {(close) => (
        <Question action={action} onConfirm={onConfirm} onClose={close}>
          {children}
        </Question>
      )}
    </DialogButton>
  );
}

function Question(props: Omit<QuestionProps, "title"> & Pick<Props, "onClose">) {
  const { action, onConfirm, onClose, children } = props;
  async function confirm() {
    await onConfirm();
    onClose();
  }
  return (
    <Form action={action} isDestructive onCancel={onClose} onSubmit={confirm}>
      <p>{children}</p>
    </Form>
  );
}
