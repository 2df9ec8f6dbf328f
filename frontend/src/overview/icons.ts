/** The glyphs' icons as canvas paths, read from the very elements that cards show. */

import type { Emblem } from "../theme/families";

export type Icons = Partial<Record<Emblem, Path2D>>;

export function iconPath(icon: SVGSVGElement): Path2D {
  const path = new Path2D();
  for (const shape of icon.children) path.addPath(shapePath(shape));
  return path;
}

function shapePath(shape: Element): Path2D {
  if (shape instanceof SVGPathElement) return new Path2D(shape.getAttribute("d") ?? "");
  const at = (name: string) => Number(shape.getAttribute(name));
  const path = new Path2D();
  if (shape instanceof SVGRectElement) {
    path.roundRect(at("x"), at("y"), at("width"), at("height"), at("rx"));
  } else if (shape instanceof SVGLineElement) {
    path.moveTo(at("x1"), at("y1"));
    path.lineTo(at("x2"), at("y2"));
  } else if (shape instanceof SVGCircleElement || shape instanceof SVGEllipseElement) {
    path.ellipse(at("cx"), at("cy"), at("r") || at("rx"), at("r") || at("ry"), 0, 0, 2 * Math.PI);
  } else {
    const closing = shape instanceof SVGPolygonElement ? "z" : "";
    return new Path2D(`M${shape.getAttribute("points")}${closing}`);
  }
  return path;
}
