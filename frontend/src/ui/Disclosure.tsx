import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, DialogTrigger, Popover, type PopoverProps } from "react-aria-components";

interface Props extends Pick<PopoverProps, "placement"> {
  /** Names what opens. */
  label: string;
  /** What the button says. */
  summary: ReactNode;
  buttonClass?: string;
  panelClass?: string;
  maxHeight?: number;
  onOpen?: () => void;
  /** Rendered only while it is open, so a query inside waits until then. */
  children: (close: () => void) => ReactNode;
}

/** Being a popover, only one is open at a time, and Escape gives the focus back. */
export function Disclosure({
  label,
  summary,
  buttonClass = "quiet-button",
  panelClass = "sheet",
  placement = "bottom end",
  maxHeight = 640,
  onOpen,
  children,
}: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <DialogTrigger
      isOpen={isOpen}
      onOpenChange={(opens) => {
        setOpen(opens);
        if (opens) onOpen?.();
      }}
    >
      <Button className={buttonClass}>
        {summary}
        <ChevronDown size={13} aria-hidden />
      </Button>
      {/* With no Dialog inside, the popover is the dialog, and so holds its own dismiss buttons. */}
      <Popover
        className="popover"
        aria-label={label}
        placement={placement}
        offset={6}
        maxHeight={maxHeight}
      >
        <div className={panelClass}>{children(() => setOpen(false))}</div>
      </Popover>
    </DialogTrigger>
  );
}

/** A disclosure must get out of the way of what its link leads to. */
export function closing<Value>(action: (value: Value) => void, close: () => void) {
  return (value: Value) => {
    action(value);
    close();
  };
}
