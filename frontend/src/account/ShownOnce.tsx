import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { CopyBox } from "../ui/CopyBox";

interface Props {
  label: string;
  value: string;
  hint: string;
  onDone: () => void;
  children?: ReactNode;
}

/** Takes the place of a dialog's form, with the secret that the form has made. */
export function ShownOnce({ onDone, children, ...secret }: Props) {
  return (
    <>
      <CopyBox {...secret} takesFocus />
      {children}
      <div className="form-actions">
        <Button className="button primary" onPress={onDone}>
          Done
        </Button>
      </div>
    </>
  );
}
