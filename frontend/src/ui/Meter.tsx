/** A bar for a part of a whole. It is in the text's colour, as every hue has another meaning. */
export function Meter({ fraction }: { fraction: number }) {
  return (
    <span className="meter">
      <span style={{ width: `${100 * fraction}%` }} />
    </span>
  );
}
