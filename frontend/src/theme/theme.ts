import palette from "./palette.json";

/** Publishes the palette as CSS variables that follow the system: Paper in light, Ink in dark. */
export function installPalette(root: HTMLElement): void {
  const set = (name: string, { paper, ink }: { paper: string; ink: string }) =>
    root.style.setProperty(`--${name}`, `light-dark(${paper}, ${ink})`);
  const { ink, paper } = palette.surfaces;
  for (const name of Object.keys(ink) as (keyof typeof ink)[]) {
    set(name, { paper: paper[name], ink: ink[name] });
  }
  for (const group of [palette.families, palette.neutral, palette.status]) {
    for (const [name, colours] of Object.entries(group)) set(name, colours);
  }
}
