import { execFile } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import {
  button,
  card,
  inspector,
  markedLines,
  searchOf,
  selectedCard,
  test,
  violationsOn,
} from "./portal";

const run = promisify(execFile);
const PYTHON = fileURLToPath(new URL("../../../.venv/bin/python", import.meta.url));

const MODEL = `from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.act = nn.ReLU()
        self.up = nn.Linear(8, 32)
        self.down = nn.Linear(32, 2)

    def forward(self, x):
        hidden = self.up(self.act(x))
        return self.down(self.act(hidden))
`;

const RECORD = `
import torch
from layerdiff.capture import record
from net import Net
record(Net(), (torch.ones(4, 8),), {}).save("good.json")
record(Net(), (torch.ones(4, 7),), {}).save("failing.json")
`;

test("captures are dropped on the list, read, downloaded and deleted", async ({ page, portal }) => {
  const folder = test.info().outputPath("nets");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "net.py"), MODEL);
  await run("git", ["init", "--quiet"], { cwd: folder });
  const [url] = await Promise.all([
    portal.serve(folder),
    run(PYTHON, ["-B", "-c", RECORD], { cwd: folder }),
  ]);
  const [good, failing] = [join(folder, "good.json"), join(folder, "failing.json")];
  const uploads = page.getByRole("log", { name: "Uploads" }).getByRole("listitem");
  const rows = page.getByRole("region", { name: "Captures" }).getByRole("link", { name: /^Net/ });

  await page.goto(`${url}/p/nets/captures`);
  await expect(page.getByRole("textbox", { name: "Command" })).toHaveValue(/--push \S+\/p\/nets$/);
  const text = await readFile(good, "utf8");
  const dataTransfer = await page.evaluateHandle((whole) => {
    const held = new DataTransfer();
    held.items.add(new File([whole.slice(0, 500)], "cut.json"));
    held.items.add(new File([whole], "good.json"));
    return held;
  }, text);
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(uploads).toHaveText([/cut short/, /Stored/]);
  const choosing = page.waitForEvent("filechooser");
  await button(page, /^Upload$/).click();
  await (await choosing).setFiles([good, failing]);
  await expect(uploads).toHaveText([/Already stored/, /Stored/]);
  await expect(rows).toHaveText([/4x7.*Failed/, /4x8/]);
  for (const box of await page.getByRole("checkbox").all()) await box.check();
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.getByRole("banner")).toContainText(/First · [0-9a-f]{7}/);
  await page.goBack();
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(2);
  expect(await violationsOn(page)).toEqual([]);

  await rows.first().click();
  await expect(selectedCard(page)).toHaveAccessibleName(/^up,.*IN \[4, 7\], Failed, RuntimeError/);
  await expect(inspector(page)).toContainText("Raised at net.py:12");
  await expect(markedLines(page)).toContainText(["self.up(self.act(x))"]);
  await button(page, /parameters$/)
    .first()
    .click();
  await expect(page.getByRole("region", { name: "Heaviest by parameters" })).toBeVisible();
  expect(await violationsOn(page)).toEqual([]);
  const wide = page.viewportSize() ?? { width: 1280, height: 720 };
  await page.setViewportSize({ ...wide, width: 420 });
  await expect(page.getByRole("banner").getByRole("button").last()).toBeInViewport({ ratio: 1 });
  await page.setViewportSize(wide);
  await button(page, /^Delete Net, upload/).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await expect(rows).toHaveText([/4x8/]);

  // The file on disk is no longer the one that ran, and no commit has that.
  await writeFile(join(folder, "net.py"), `\n${MODEL}`);
  await rows.click();
  await expect(page.getByRole("region", { name: "Code" })).toContainText("net.py as it ran");
  await expect(card(page, "act").last()).toHaveAccessibleName(/call 2 of 2.*OUT \[4, 32\]/);
  await button(page, "2.56 kFLOPs").click();
  const heaviest = page.getByRole("region", { name: "Heaviest by FLOPs" }).getByRole("button");
  await expect(heaviest).toHaveText([/^up.*80%/, /^down.*20%/]);
  await heaviest.last().click();
  await expect(inspector(page)).toContainText("aten.addmm.default");
  expect(searchOf(page.url())).toMatchObject({ overlay: "flops", tile: "down" });
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download Net" }).click();
  const saved = await readFile(await (await downloading).path(), "utf8");
  expect(JSON.parse(saved)).toEqual(JSON.parse(text));
});
