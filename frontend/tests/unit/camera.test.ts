import { expect, test } from "vitest";
import { firstView, hold, reveal } from "../../src/graph/camera";

const screen = { width: 800, height: 600 };
const strip = { x: 0, y: 0, width: 400, height: 9000 };
const cardAt = (y: number) => ({ x: 100, y, width: 200, height: 50 });

test("a long model opens on its target at full size", () => {
  const { y, zoom } = firstView(cardAt(5000), strip, screen);
  expect(zoom).toBe(1);
  expect(y + 5025).toBe(screen.height / 2);
});

test("a target near the top leaves no empty half screen above the model", () => {
  expect(firstView(cardAt(60), strip, screen).y).toBeLessThan(60);
});

test("the view moves only for a target that cannot be read", () => {
  const current = { x: 0, y: 0, zoom: 1 };
  expect(reveal(cardAt(300), strip, screen, current)).toBe(current);
  expect(reveal(cardAt(900), strip, screen, current).y).toBeLessThan(-300);
  expect(reveal(cardAt(900), strip, screen, { ...current, zoom: 0.2 }).zoom).toBe(1);
});

test("a frame that opens stays where it was", () => {
  const opened = { x: 20, y: 340, width: 600, height: 800 };
  expect(hold(cardAt(300), opened, { x: 0, y: 0, zoom: 0.5 })).toEqual({
    x: -60,
    y: -20,
    zoom: 0.5,
  });
});
