import { EMBLEMS, type Emblem } from "../theme/families";

export function Glyph({ emblem, small = false }: { emblem: Emblem; small?: boolean }) {
  const { Icon, neutral } = EMBLEMS[emblem];
  return (
    <span
      className="glyph"
      data-small={small || undefined}
      data-tinted={!neutral || undefined}
      style={{ color: `var(--${neutral ?? emblem})` }}
    >
      <Icon size={small ? 13 : 16} strokeWidth={1.9} aria-hidden />
    </span>
  );
}
