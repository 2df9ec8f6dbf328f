import { SearchIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Input, SearchField } from "react-aria-components";

export function Search({
  label,
  ...field
}: { label: string } & ComponentProps<typeof SearchField>) {
  return (
    <SearchField className="search" aria-label={label} {...field}>
      <SearchIcon size={14} aria-hidden />
      <Input placeholder={label} spellCheck={false} />
    </SearchField>
  );
}
