import { expect, planOf, test } from "./plansift.ts";

test("at 1024 px every row's cells stand under their column's title", async ({ app, page }) => {
  await page.setViewportSize({ width: 1024, height: 900 });
  await app.open("add-site");
  await expect(page.locator(".absent").first()).toBeVisible();
  const lefts = (selector: string) => page.locator(selector).evaluateAll((cells) => [...new Set(cells.map((cell) => cell.getBoundingClientRect().left))]);
  expect(await lefts(".row > .after")).toEqual(await lefts(".titles > :nth-child(2)"));
});

test("at 390 px a row keeps its reason, and a tap shows all of it", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 3000 });
  await app.open("add-site");
  await app.row("settings-api").locator(".after").click();
  const reason = app.row("affinity_cookie_name").getByText("empty and unset mean the same");
  await expect(reason).toBeInViewport({ ratio: 1 });
  await app.row("settings-api").locator(".why > span").click();
  await expect(page.getByRole("dialog")).toContainText(await app.row("settings-api").locator(".why > span").innerText());
});

test("a finding shows a few links, and folds the rest", async ({ app }) => {
  await app.open("agic-no-ignore");
  const finding = app.finding("agic-wipe");
  await expect(finding.getByRole("button")).toHaveCount(3);
  await finding.getByText(/\d+ more blocks/).click();
  await finding.getByRole("button").nth(4).click();
  await expect(app.cursor).toBeInViewport();
});

test("at 390 px nothing reaches past the edge, and the list can be closed", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const long = "x".repeat(200);
  await app.open("plan", planOf([`a_b.${long}`, { a: 1 }, { a: long }], ["a_b.c", { a: 1 }, { a: 2 }]));
  await app.compareWith(planOf([`c_d.${long}`, { a: 1 }, { a: 2 }]));
  await expect(page.locator(".news")).toBeVisible();
  for (const part of [page.locator("html"), page.getByRole("main")]) {
    expect(await part.evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(390);
  }
  await page.locator(".to-list").click();
  await app.button("Close the list").click();
  await expect(app.headline).toBeVisible();
});
