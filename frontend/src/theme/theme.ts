import { useSyncExternalStore } from "react";
import { createListeners } from "../listeners";
import palette from "./palette.json";

export type Theme = "ink" | "paper";
export type ThemeChoice = Theme | "system";

const STORAGE_KEY = "layerdiff-theme";
const DARK = "(prefers-color-scheme: dark)";
const listeners = createListeners();
let choice: ThemeChoice = "system";

/** Publishes the palette as CSS variables that follow `color-scheme`: Paper in light, Ink in dark. */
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
  recall();
  // A choice made in another tab holds here too.
  window.addEventListener("storage", recall);
}

export function chooseTheme(next: ThemeChoice): void {
  apply(next);
  try {
    localStorage.setItem(STORAGE_KEY, next);
  } catch {
    // The browser refuses storage, so the choice lasts as long as the page.
  }
}

/** The theme in effect. */
export function useTheme(): Theme {
  return useSyncExternalStore(subscribe, () => {
    if (choice !== "system") return choice;
    return matchMedia(DARK).matches ? "ink" : "paper";
  });
}

export function useThemeChoice(): ThemeChoice {
  return useSyncExternalStore(subscribe, () => choice);
}

function recall(): void {
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    apply(stored === "ink" || stored === "paper" ? stored : "system");
  } catch {
    // Nothing was stored where storage is refused.
  }
}

function apply(next: ThemeChoice): void {
  choice = next;
  document.documentElement.dataset.theme = next;
  listeners.notify();
}

function subscribe(listener: () => void) {
  const system = matchMedia(DARK);
  const unsubscribe = listeners.subscribe(listener);
  system.addEventListener("change", listener);
  return () => {
    unsubscribe();
    system.removeEventListener("change", listener);
  };
}
