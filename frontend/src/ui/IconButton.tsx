import type { LucideIcon } from "lucide-react";
import { Button, type ButtonProps, Tooltip, TooltipTrigger } from "react-aria-components";

interface Props extends Pick<ButtonProps, "onPress" | "isDisabled" | "aria-pressed"> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, ...button }: Props) {
  return (
    <TooltipTrigger delay={500}>
      <Button className="icon-button" aria-label={label} {...button}>
        <Icon size={16} aria-hidden />
      </Button>
      <Tooltip className="tooltip" offset={6}>
        {label}
        {shortcut && <kbd>{shortcut}</kbd>}
      </Tooltip>
    </TooltipTrigger>
  );
}
