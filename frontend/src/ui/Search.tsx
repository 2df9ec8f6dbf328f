import { SearchIcon } from "lucide-react";
import { Input, SearchField, type SearchFieldProps } from "react-aria-components";

export function Search({ label, ...field }: { label: string } & SearchFieldProps) {
  return (
    <SearchField className="search" aria-label={label} {...field}>
      <SearchIcon size={14} aria-hidden />
      <Input placeholder={label} spellCheck={false} />
    </SearchField>
  );
}
