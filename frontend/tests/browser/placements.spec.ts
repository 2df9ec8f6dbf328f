import { execFile } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import {
  button,
  card,
  currentChange,
  inspector,
  markedLines,
  openGraph,
  searchOf,
  test,
  violationsOn,
} from "./portal";

const run = promisify(execFile);
const PYTHON = fileURLToPath(new URL("../../../.venv/bin/python", import.meta.url));

const OLD = `from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 8)

    def forward(self, x):
        hidden = self.fc(x)
        hidden = hidden.tanh()
        return hidden.sum()
`;
const NEW = `# Wider.\n\n${OLD.replace("4, 8", "4, 16").replace(/ +hidden = hidden.*\n/, "")}`;

const RECORD = `
import importlib, pathlib, sys, torch
from layerdiff.capture import record
for name, batch, text in (("old", 2, sys.argv[1]), ("new", 3, sys.argv[2])):
    pathlib.Path("net.py").write_text(text)
    sys.modules.pop("net", None)
    record(importlib.import_module("net").Net(), (torch.ones(batch, 4),)).save(f"../{name}.json")
`;

test("a review lies on a capture of either side, and the two are compared", async ({
  page,
  portal,
}) => {
  const folder = test.info().outputPath("nets");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "net.py"), OLD);
  await run("git", ["init", "--quiet"], { cwd: folder });
  portal.git("-C", folder, "add", "net.py");
  portal.git("-C", folder, "commit", "--message", "Add the net");
  const [url] = await Promise.all([
    portal.serve(folder),
    run(PYTHON, ["-B", "-c", RECORD, OLD, NEW], { cwd: folder }),
  ]);
  for (const name of ["old", "new"]) {
    const body = await readFile(join(folder, "..", `${name}.json`));
    expect((await fetch(`${url}/captures/nets`, { method: "POST", body })).status).toBe(201);
  }
  const [footer, sides] = [page.getByRole("contentinfo"), page.getByLabel("Side", { exact: true })];

  await openGraph(page, `${url}/p/nets/review/HEAD...WORKTREE`);
  await expect(card(page, "fc")).toHaveAccessibleName(/Modified/);
  await expect(card(page, "fc")).toContainText("[3, 16]");
  await expect(footer).toContainText("Graph diff");
  await expect(sides).toHaveCount(0);
  await page.keyboard.press("j");
  await expect(currentChange(page)).toContainText("Tanh · Not located in this capture");
  await expect(inspector(page)).toContainText("Only the old side has it");

  await button(page, "Capture of new side").click();
  expect(await violationsOn(page)).toEqual([]);
  await button(page, /^Net.*old side$/).click();
  await expect(card(page, "Tanh")).toHaveAccessibleName(/Removed/);
  // The new side has two more lines above, and this capture counts the old ones.
  await card(page, "x").click();
  await expect(markedLines(page)).toContainText("def forward");

  await button(page, "Capture of old side").click();
  await button(page, /^Source comparison/).click();
  await expect(footer).toContainText("Source comparison · Not executed");
  await expect(sides).toBeVisible();
  expect(searchOf(page.url()).capture).toBe("none");

  await button(page, /^Source$/).click();
  await page.getByRole("link", { name: "Compare both sides' captures" }).click();
  const conditions = page.getByRole("region", { name: "How the runs differ" });
  await expect(conditions).toContainText("2x4:float32 → 3x4:float32");
  await expect(page.getByRole("region", { name: "Totals" })).toContainText("40 → 80+40 (100%)");
  await expect(card(page, "fc")).toContainText("[2, 8] → [3, 16]");
  await expect(card(page, "Tanh")).toHaveAccessibleName(/Removed/);
  expect(await violationsOn(page)).toEqual([]);
});
