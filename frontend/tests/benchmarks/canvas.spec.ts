/** The Canvas on a deep Llama, beside baselines. `./just bench canvas` runs it and prints the rows. */

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, type Page } from "@playwright/test";
import react from "@vitejs/plugin-react";
import { build } from "vite";
import type { Diagram } from "../../src/api/records";
import { graph, openGraph, test } from "../browser/portal";
import { timeDagre, withoutFans } from "./dagre";
import {
  frames,
  layoutTimes,
  type PanCost,
  panCost,
  textOnScreen,
  viewOf,
  watchLayout,
} from "./probes";
import { unfoldedScene } from "./unfolded";

const { BENCH_REPOSITORY = "", BENCH_ROWS = "", BENCH_LAYERS, BENCH_DAGRE_SECONDS } = process.env;
const LEAST_NODES = 5000;
const LEAST_RATIO = 10;
const LEAST_PIXELS = 8.5;

function record(table: string, row: Record<string, string | number | boolean>): void {
  appendFileSync(BENCH_ROWS, `${JSON.stringify({ table, row })}\n`);
}

const whole = (value: number) => Math.round(value).toLocaleString("en");

let server: string;
test.beforeAll(async ({ portal }) => {
  server = await portal.serve(BENCH_REPOSITORY);
});

function llama(layers: number): string {
  const call = `LlamaModel(LlamaConfig(num_hidden_layers=${layers}))`;
  return `${server}/p/transformers/graph?model=transformers/models/llama/modeling_llama.py:${call}`;
}

/** Opens the deep model with everything unfolded, and gives what the server drew. */
async function openUnfolded(page: Page, query = ""): Promise<Diagram> {
  const answer = page.waitForResponse((response) =>
    /\bdiagram\b/.test(response.request().postData() ?? decodeURIComponent(response.url())),
  );
  await openGraph(page, `${llama(Number(BENCH_LAYERS))}&open=*&unfold=*${query}`);
  return (await (await answer).json()).data.graph.diagram;
}

test("first paint", async ({ page }) => {
  await openGraph(page, llama(32));
  const texts = await textOnScreen(page);
  const smallest = (isPort: boolean) =>
    Math.min(...texts.filter((each) => each.isPort === isPort).map(({ pixels }) => pixels));
  const showsRepeat = texts.some(({ text }) => text.includes("× 32"));
  record("First paint", {
    model: "Llama, 32 layers",
    zoom: (await viewOf(page)).zoom.toFixed(2),
    "largest text, px": Math.max(...texts.map(({ pixels }) => pixels)).toFixed(1),
    "smallest text, px": smallest(false).toFixed(1),
    "port numbers, px": smallest(true).toFixed(1),
    "× 32 in view": showsRepeat,
    passes: showsRepeat && smallest(false) >= LEAST_PIXELS,
  });
});

test("layout", async ({ page }) => {
  await watchLayout(page);
  // The editor starts up at the same time, and its tasks would be taken for the layout's.
  const { boxes, connections } = unfoldedScene(await openUnfolded(page, "&code=hidden"));
  const { milliseconds, longestDuring, longestOfLoad } = await layoutTimes(page);
  await page.close();
  // A flat pass has no frames.
  const cards = boxes.filter(({ open }) => !open);
  record("Layout in the worker", {
    cards: whole(cards.length),
    frames: whole(boxes.length - cards.length),
    edges: whole(connections.length),
    "cold layout, ms": whole(milliseconds),
    "longest task meanwhile, ms": whole(longestDuring),
    "longest task of the page load, ms": whole(longestOfLoad),
    passes: cards.length >= LEAST_NODES,
  });
  for (const [name, edges] of [
    ["every edge", connections],
    ["no edges of masks and tables", withoutFans(connections)],
  ] as const) {
    const flat = await timeDagre(cards, edges, 1000 * Number(BENCH_DAGRE_SECONDS));
    const over = flat.unfinished ? "over " : "";
    record("One flat dagre pass", {
      given: name,
      edges: whole(edges.length),
      outcome: flat.unfinished ?? "finished",
      ms: over + whole(flat.milliseconds),
      ratio: `${over}${(flat.milliseconds / milliseconds).toFixed(1)}`,
      passes: flat.milliseconds / milliseconds >= LEAST_RATIO,
    });
  }
});

for (const [name, wanted] of [
  ["close up", 1],
  ["just too far for cards", 0.35],
  ["far out", 0.06],
] as const) {
  test(`panning ${name}`, async ({ page }, { outputDir }) => {
    const diagram = await openUnfolded(page);
    await page.keyboard.press("0");
    await expect.poll(async () => (await viewOf(page)).zoom).toBe(1);
    while ((await viewOf(page)).zoom > wanted) await page.keyboard.press("-");
    // Past the model's first blocks, to where the screen is full.
    await frames(page, 1, (await viewOf(page)).height);
    const view = await viewOf(page);
    const inPage = await graph(page).locator(".tile").count();
    const canvas = await panCost(page);

    const root = fileURLToPath(new URL("baseline", import.meta.url));
    await build({
      root,
      base: "/baseline/",
      configFile: false,
      logLevel: "error",
      plugins: [react()],
      build: { outDir: outputDir },
    });
    await page.route(`${server}/baseline/**`, (route) =>
      route.fulfill({ path: join(outputDir, route.request().url().split("/baseline/")[1] ?? "") }),
    );
    await page.goto(`${server}/baseline/index.html`);
    await page.evaluate(([text, view]) => window.drawEveryCard(JSON.parse(text), view), [
      JSON.stringify(diagram),
      view,
    ] as const);
    const all = unfoldedScene(diagram).boxes.length;
    await expect(page.locator(".tile")).toHaveCount(all);
    const baseline = await panCost(page);
    const compared = (name: keyof PanCost) =>
      `${canvas[name].toFixed(1)} against ${baseline[name].toFixed(1)}`;
    const ratio = (name: keyof PanCost) => baseline[name] / canvas[name];
    record("Panning, for each frame: the Canvas against React Flow with every card", {
      view: name,
      zoom: view.zoom.toFixed(2),
      "tiles in the page": `${inPage} of ${whole(all)}`,
      "main thread, ms": compared("mainThread"),
      "main thread ratio": ratio("mainThread").toFixed(1),
      "whole browser, ms": compared("browser"),
      "whole browser ratio": ratio("browser").toFixed(1),
      "elapsed, ms": compared("elapsed"),
      passes: ratio("mainThread") >= LEAST_RATIO,
    });
  });
}
