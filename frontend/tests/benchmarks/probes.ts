/** Measurements that are taken in a page, the same for the Canvas and for its baseline. */

import type { Page } from "@playwright/test";
import type { View } from "../../src/overview/sight";

interface LayoutWatch {
  sent: number;
  answered: number;
  /** Between two turns of a timer, as start and end. */
  stalls: [number, number][];
}

declare global {
  interface Window {
    layoutWatch: LayoutWatch;
  }
}

/** Call it before the page loads. It times the first request to a worker, from outside. */
export async function watchLayout(page: Page): Promise<void> {
  await page.addInitScript(() => {
    const watch: LayoutWatch = { sent: 0, answered: 0, stalls: [] };
    window.layoutWatch = watch;
    window.Worker = class extends Worker {
      constructor(...words: ConstructorParameters<typeof Worker>) {
        super(...words);
        this.addEventListener("message", (event) => {
          // Reading the answer is what copies it into this thread.
          if (event.data) watch.answered ||= performance.now();
        });
      }
      override postMessage(message: unknown) {
        watch.sent ||= performance.now();
        super.postMessage(message);
      }
    };
    let last = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      watch.stalls.push([last, now]);
      last = now;
      if (document.querySelector("[aria-label=Graph][aria-busy=false]")) clearInterval(timer);
    }, 4);
  });
}

export async function layoutTimes(page: Page) {
  await frames(page);
  const { sent, answered, stalls } = await page.evaluate(() => window.layoutWatch);
  const longest = (some: typeof stalls) => Math.max(0, ...some.map(([from, to]) => to - from));
  return {
    milliseconds: answered - sent,
    longestDuring: longest(stalls.filter(([from, to]) => from >= sent && to <= answered)),
    longestOfLoad: longest(stalls),
  };
}

export function viewOf(page: Page): Promise<View> {
  return page.locator(".react-flow__viewport").evaluate((viewport: HTMLElement) => {
    const { a: zoom, e: x, f: y } = new DOMMatrix(getComputedStyle(viewport).transform);
    return { x, y, zoom, width: viewport.offsetWidth, height: viewport.offsetHeight };
  });
}

/** Waits for frames, and scrolls by so many pixels in each. */
export function frames(page: Page, count = 3, deltaY = 0): Promise<void> {
  return page.locator(".react-flow__pane").evaluate(
    async (pane, [count, deltaY]) => {
      for (let frame = 0; frame < count; frame++) {
        if (deltaY) {
          pane.dispatchEvent(new WheelEvent("wheel", { deltaY, bubbles: true, cancelable: true }));
        }
        await new Promise(requestAnimationFrame);
      }
    },
    [count, deltaY] as const,
  );
}

const FRAMES = 180;
const PIXELS_PER_FRAME = 20;

export interface PanCost {
  /** Script, style, layout and paint: what a page's content decides, and what holds up input. */
  mainThread: number;
  /** With rastering and compositing, which a headless browser does without a graphics card. */
  browser: number;
  elapsed: number;
}

/** In processor time for each frame, so waiting for the screen or for a shared core is left out. */
export async function panCost(page: Page): Promise<PanCost> {
  const tab = await page.context().newCDPSession(page);
  await tab.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await tab.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  };
  const session = await page.context().browser()?.newBrowserCDPSession();
  if (!session) throw new Error("The benchmark needs Chromium");
  const used = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return new Map(processInfo.map(({ id, cpuTime }) => [id, 1000 * cpuTime]));
  };
  await frames(page, 60, PIXELS_PER_FRAME);
  await frames(page);
  const from = await viewOf(page);
  const [before, busyBefore, start] = [await used(), await busy(), performance.now()];
  await frames(page, FRAMES, PIXELS_PER_FRAME);
  await frames(page, 2);
  const [elapsed, busyAfter, after] = [performance.now() - start, await busy(), await used()];
  const moved = from.y - (await viewOf(page)).y;
  if (Math.abs(moved - FRAMES * PIXELS_PER_FRAME) > 2) throw new Error(`It panned ${moved} pixels`);
  const processor = [...after].reduce((sum, [id, time]) => sum + time - (before.get(id) ?? 0), 0);
  await Promise.all([tab.detach(), session.detach()]);
  const mainThread = (busyAfter - busyBefore) / FRAMES;
  return { mainThread, browser: processor / FRAMES, elapsed: elapsed / FRAMES };
}

/** The text of the cards that is wholly on screen, with its size in screen pixels. */
export async function textOnScreen(
  page: Page,
): Promise<{ text: string; pixels: number; isPort: boolean }[]> {
  const { zoom } = await viewOf(page);
  return page.locator(".react-flow").evaluate((flow, zoom) => {
    const pane = flow.getBoundingClientRect();
    return [...flow.querySelectorAll(".tile *")].flatMap((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const isSeen =
        left >= pane.left && top >= pane.top && right <= pane.right && bottom <= pane.bottom;
      const hasText = [...element.childNodes].some((node) => node instanceof Text);
      if (!isSeen || !hasText) return [];
      const pixels = Number.parseFloat(getComputedStyle(element).fontSize) * zoom;
      return [{ text: element.textContent, pixels, isPort: element.matches(".port") }];
    });
  }, zoom);
}
