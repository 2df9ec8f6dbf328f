export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

const label = (key: string) =>
  key === "Escape" ? "Esc" : key.length === 1 ? key.toUpperCase() : key;

export function Keys({ keys }: { keys: string[] }) {
  return (
    <span className="keycaps">
      {keys.map((key) => (
        <kbd key={key}>{label(key)}</kbd>
      ))}
    </span>
  );
}
