import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Dialog, DialogTrigger, Popover, type PopoverProps } from "react-aria-components";

interface Props extends Pick<PopoverProps, "placement"> {
  /** Names what opens. */
  label: string;
  /** What the button says. */
  summary: ReactNode;
  buttonClass?: string;
  panelClass?: string;
  maxHeight?: number;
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
  children,
}: Props) {
  return (
    <DialogTrigger>
      <Button className={buttonClass}>
        {summary}
        <ChevronDown size={13} aria-hidden />
      </Button>
      <Popover className="popover" placement={placement} offset={6} maxHeight={maxHeight}>
        <Dialog className={panelClass} aria-label={label}>
          {({ close }) => children(close)}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}
