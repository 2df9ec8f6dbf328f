import { expect } from "@playwright/test";
import { button, graph, openGraph, test, violationsOn } from "./portal";

test("an admin allows recording, and a model is recorded from its page", async ({
  page,
  portal,
}) => {
  const url = await portal.serve();
  const dialog = page.getByRole("dialog", { name: "Record a capture" });
  await page.goto(`${url}/p/sample/captures`);
  await button(page, "Record").click();
  await expect(dialog).toContainText("off until an admin");
  await dialog.getByRole("link", { name: "Open the settings" }).click();

  const setting = page.getByRole("group", { name: "Record on the server" });
  const asked = page.waitForResponse(
    (answer) => answer.request().postData()?.includes("captureServiceProblem") ?? false,
  );
  await setting.getByRole("switch").press("Space");
  const problem = (await (await asked).json()).data.captureServiceProblem;
  test.skip(problem !== null, problem);

  await openGraph(page, `${url}/p/sample/graph?model=convnet.py:ConvNet&rev=WORKTREE`);
  await button(page, /^Record$/).click();
  const model = dialog.getByRole("textbox", { name: "Model" });
  await expect(model).toHaveValue("convnet.py:ConvNet");
  await expect(dialog.getByRole("textbox", { name: "Revision" })).toHaveValue("HEAD");
  await model.fill("absent.py:ConvNet()");
  await model.press("Enter");
  const slowly = { timeout: 60_000 };
  await expect(dialog.getByRole("alert")).toContainText("no file absent.py", slowly);

  await model.fill("convnet.py:ConvNet");
  await expect(dialog).toContainText("It is built as ConvNet(");
  await dialog.getByRole("button", { name: "Record" }).click();
  await expect(dialog.getByRole("progressbar")).toBeVisible();
  await page.reload();
  await button(page, "Failed").click(slowly);
  await expect(dialog.getByRole("alert")).toContainText(/The call raised.*TypeError/);
  await expect(dialog.getByRole("link", { name: "Open the partial capture" })).toBeVisible();
  expect(await violationsOn(page)).toEqual([]);

  await dialog.getByRole("textbox", { name: "Inputs" }).fill("1x3x32x32");
  await dialog.getByRole("button", { name: "Record" }).click();
  await expect(dialog.getByRole("progressbar")).toBeVisible();
  await page.keyboard.press("Escape");
  await button(page, "Recorded").click(slowly);
  await dialog.getByRole("link", { name: "Open the capture" }).click();
  await expect(page).toHaveURL(/\/p\/sample\/capture\/\w+/);
  await expect(graph(page)).toContainText("[1, 10]");
});
