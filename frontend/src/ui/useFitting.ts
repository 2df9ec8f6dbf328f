import { useLayoutEffect, useRef, useState } from "react";

/** How many of a row's first children fit in it whole, beside the one that must stay. */
export function useFitting(kept: number) {
  const row = useRef<HTMLDivElement>(null);
  const [fitting, setFitting] = useState(Number.POSITIVE_INFINITY);
  // After every render, since any may add or remove children.
  useLayoutEffect(() => {
    const element = row.current;
    if (!element) return;
    const children = [...element.children];
    const measure = () => {
      const gap = Number.parseFloat(getComputedStyle(element).columnGap) || 0;
      const widths = children.map((child) => child.getBoundingClientRect().width + gap);
      let room = element.clientWidth + gap - (widths[kept] ?? 0);
      const firstSpare = widths.findIndex((width, index) => {
        if (index !== kept) room -= width;
        return room < 0;
      });
      setFitting(firstSpare < 0 ? widths.length : firstSpare);
    };
    measure();
    const observer = new ResizeObserver(measure);
    for (const each of [element, ...children]) observer.observe(each);
    return () => observer.disconnect();
  });
  return { row, fitting };
}
