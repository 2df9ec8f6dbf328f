import { expect, test } from "vitest";
import { firstView, hold, makeRoom, reveal } from "../../src/graph/camera";
import { startOf } from "../../src/graph/subject";
import type { Rect } from "../../src/layout/types";

const screen = { width: 800, height: 600 };
const strip = { x: 0, y: 0, width: 400, height: 9000 };
const cardAt = (y: number) => ({ x: 100, y, width: 200, height: 50 });
const inStrip = (target: Rect) => ({ target, frame: strip, bounds: strip });

test("a long model opens on its target at full size", () => {
  const { y, zoom } = firstView(inStrip(cardAt(5000)), screen);
  expect(zoom).toBe(1);
  expect(y + 5025).toBe(screen.height / 2);
});

test("a target near the top leaves no empty half screen above the model", () => {
  expect(firstView(inStrip(cardAt(60)), screen).y).toBeLessThan(60);
});

test("the view moves only for a target that cannot be read", () => {
  const current = { x: 0, y: 0, zoom: 1 };
  expect(reveal(inStrip(cardAt(300)), screen, current)).toBe(current);
  expect(reveal(inStrip(cardAt(900)), screen, current).y).toBeLessThan(-300);
  expect(reveal(inStrip(cardAt(900)), screen, { ...current, zoom: 0.2 }).zoom).toBe(1);
});

test("the frame around a target is shown whole if it fits", () => {
  const frame = { x: 1000, y: 2000, width: 700, height: 400 };
  const target = { ...cardAt(2020), x: 1020 };
  const { x, zoom } = firstView({ target, frame, bounds: { ...strip, width: 3000 } }, screen);
  expect(x + (frame.x + frame.width / 2) * zoom).toBeCloseTo(screen.width / 2);
});

test("a point stays where it was while the layout changes", () => {
  const held = hold({ x: 200, y: 300 }, { x: 320, y: 340 }, { x: 0, y: 0, zoom: 0.5 });
  expect(held).toEqual({ x: -60, y: -20, zoom: 0.5 });
});

test("a frame that opens moves only if its inside would be off screen", () => {
  const still = { x: 0, y: 0, zoom: 1 };
  const frame = { x: 100, y: 100, width: 400, height: 300 };
  expect(makeRoom(frame, screen, still)).toEqual(still);
  const { y } = makeRoom({ ...frame, y: screen.height - 80 }, screen, still);
  expect(y + screen.height - 80 + frame.height).toBeLessThan(screen.height);
});

test("a target is shown with its neighbours, except those that are too far", () => {
  const bounds = { x: 0, y: 0, width: 9000, height: 9000 };
  const target = { x: 3000, y: 3000, width: 200, height: 50 };
  const neighbours = [4000, 500].map((by) => ({ ...target, x: target.x + by }));
  const subject = { target, company: [neighbours], frame: bounds, bounds };
  const { x } = reveal(subject, screen, { x: 0, y: 0, zoom: 1 });
  expect(x + target.x).toBeGreaterThan(0);
  expect(x + target.x + 500 + target.width).toBeLessThan(screen.width);
});

test("a frame is first seen at its first block, unless little else is there", () => {
  const column = (x: number) => [0, 1, 2, 3].map((row) => ({ ...cardAt(80 * row), x }));
  const input = { ...cardAt(0), x: 5000 };
  expect(startOf([input, ...column(0)], 0, screen)?.x).toBe(0);
  expect(startOf([input, ...column(0), ...column(5200)], 0, screen)).toBe(input);
});
