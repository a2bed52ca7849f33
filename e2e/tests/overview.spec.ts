import { expect, test } from "./plansift.ts";

const ESTATE = "estates/azure-platform";

test("an estate is reviewed from the overview to the last tick, and the ticks survive a reload", async ({ app, page, context }) => {
  await app.open(ESTATE);
  await expect(app.headline).toContainText("could hurt");
  const progress = page.locator(".progress [role=status]");
  const total = Number(/of (\d+)/.exec(await progress.innerText())?.[1]);
  expect(total).toBeGreaterThan(5);
  for (let done = 1; done <= total; done++) {
    await page.keyboard.press("u");
    await expect(page.getByLabel("Reviewed")).not.toBeChecked();
    if (done === 1) await page.getByLabel("Reviewed").click();
    else await page.keyboard.press("x");
    await expect(progress).toHaveText(`${done} of ${total} reviewed`);
  }
  await page.keyboard.press("u");
  await expect(app.headline).toContainText("could hurt");

  const [{ localStorage }] = (await context.storageState()).origins;
  expect(localStorage).toEqual([{ name: expect.stringMatching(/^plansift-reviewed-[\da-f]{16}$/), value: expect.stringMatching(/^\[[\d,]+\]$/) }]);
  await page.reload();
  await expect(page.locator(".welcome")).toBeVisible();
  await app.open("estates/cascade");
  await expect(progress).toContainText(/^0 of/);
  await app.open(ESTATE);
  await expect(progress).toHaveText(`${total} of ${total} reviewed`);
});

test("a danger leads to its resource, and Back returns", async ({ app, page }) => {
  await app.open(ESTATE);
  await page.locator(".topic li", { hasText: "port 22" }).getByRole("button").click();
  await expect(app.finding("opened-to-internet")).toBeVisible();
  await expect(app.cursor).toBeVisible();
  await app.back();
  await expect(app.headline).toContainText("could hurt");
});

test("the list is filtered, and shown by module", async ({ app, page }) => {
  await app.open(ESTATE);
  await expect(page.locator(".item", { hasText: "more with this edit" })).toHaveCount(1);
  await page.locator(".filters summary").click();
  await page.getByLabel("danger").selectOption("access-widened");
  await expect(page.locator(".item .address")).toHaveText(["azurerm_role_assignment.pipeline_owner"]);
  await page.getByLabel("danger").selectOption("");
  await page.getByLabel("By module").check();
  const root = page.getByRole("button", { name: /^root module/ });
  await root.click();
  await expect(root).toHaveAttribute("aria-expanded", "false");
  await expect(root).toBeFocused();
  await expect(page.locator(".group").first()).toContainText(/\d could hurt/);
  await expect(page.locator(".item", { hasText: "pipeline_owner" })).toHaveCount(0);
  await root.click();
  await expect(page.locator(".item", { hasText: "pipeline_owner" })).toBeVisible();
});

test("likely renames come with their moved blocks", async ({ app }) => {
  await app.open("estates/move-rename");
  expect(await app.copy("Copy")).toContain("from = aws_dynamodb_table.table\n  to   = aws_dynamodb_table.entries");
});
