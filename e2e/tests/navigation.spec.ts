import { expect, planOf, test } from "./plansift.ts";

const three = planOf(
  ["a_b.first", { size: 1, tier: "low" }, { size: 2, tier: "high" }],
  ["a_b.second", { colour: "red" }, { colour: "blue" }],
  ["a_b.still", { region: "mars" }, { region: "mars" }],
);

test("n and p step through real changes, across resources", async ({ app, page }) => {
  await app.open("three", three);
  for (const [key, name] of [["n", "size"], ["n", "tier"], ["n", "colour"], ["p", "tier"]]) {
    await page.keyboard.press(key);
    await expect(app.cursor).toHaveAttribute("data-name", name);
  }
});

test("the tree and the help work by keyboard", async ({ app, page }) => {
  await app.open("add-site");
  await page.getByRole("treegrid").focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(app.cursor).toHaveAttribute("data-name", "pool-docs");
  await expect(app.cursor).toHaveAttribute("aria-expanded", "false");
  await page.keyboard.press("End");
  await expect(app.cursor).toContainText("the same");
  await expect(app.cursor).toBeInViewport();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Next and previous real change");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("search finds values in any resource, and the filter is always in view", async ({ app, page }) => {
  await app.open("three", three);
  await page.keyboard.press("/");
  await page.keyboard.type("MARS");
  await expect(page.locator(".item")).toHaveText([/a_b.still/]);
  await expect(app.row("region")).toBeVisible();
  await expect(page.locator(".filter")).toContainText("Showing only what matches MARS");
  await app.button("Clear the search").click();
  await expect(app.search).toHaveValue("");
  await expect(page.locator(".item")).toHaveCount(3);
});

test("the back button returns to earlier tabs, resources and the start page", async ({ app, page }) => {
  await app.open("three", three);
  await page.locator(".item").nth(1).click();
  await expect(app.row("colour")).toBeVisible();
  await app.tab("Drift");
  await app.back();
  await expect(app.row("colour")).toBeVisible();
  await app.back();
  await expect(app.headline).toContainText("2 resources change");
  await app.back();
  await expect(page.locator(".welcome")).toBeVisible();
  await app.forward();
  await expect(app.headline).toContainText("2 resources change");
});

test("a narrow screen shows the list or the resource, and nothing overflows", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open("three", three);
  await page.locator(".to-list").click();
  await page.locator(".item").nth(1).click();
  await expect(app.row("colour")).toBeVisible();
  await app.open("agic-no-ignore");
  for (const tab of ["Routes", "Ignore changes", "Drift", "Blocks"]) {
    await app.tab(tab);
    expect(await page.getByRole("main").evaluate((pane) => pane.scrollWidth)).toBeLessThanOrEqual(390);
  }
});
