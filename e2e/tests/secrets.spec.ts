import { expect, test } from "./plansift.ts";

for (const name of ["certificate-rotated", "sensitive-variable-in-set", "function-edit-among-drift", "add-site-tf0.13"]) {
  test(`no planted secret of ${name} is in the DOM`, async ({ app, page }) => {
    // Tall enough for every row to be drawn.
    await page.setViewportSize({ width: 1440, height: 30_000 });
    await app.open(name);
    await page.getByRole("checkbox", { name: "Unchanged" }).check();
    await app.button("Expand all").click();
    const rows = async () => Number(await page.getByRole("treegrid").getAttribute("aria-rowcount"));
    await expect(page.getByText("(sensitive)").first()).toBeAttached();
    await expect.poll(async () => (await rows()) - (await page.locator(".row").count())).toBe(0);
    expect(await page.content()).not.toContain("CANARY");
    await app.tab("Drift");
    expect(await page.content()).not.toContain("CANARY");
  });
}

test("revealing is on screen only", async ({ app, page }) => {
  await app.open("certificate-rotated");
  await app.button("Reveal secrets").click();
  await app.row("password").click();
  await expect(page.getByRole("dialog")).toContainText("CANARY");
  await app.button("Close").click();
  expect(await app.copy("Copy as Markdown")).toMatch(/password = \(sensitive\)/);
  expect(await app.saveReport()).not.toContain("CANARY");
  await app.search.fill("CANARY");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await expect(app.button("Reveal secrets")).toBeVisible();
  expect(await page.getByRole("treegrid").innerHTML()).not.toContain("CANARY");
});

test("nothing is stored", async ({ app, page, context }) => {
  await app.open("certificate-rotated");
  await app.tab("Routes");
  expect(await context.storageState({ indexedDB: true })).toEqual({ cookies: [], origins: [] });
  expect(await page.evaluate(async () => [sessionStorage.length, await caches.keys(), history.state])).toEqual([0, [], null]);
  expect(new URL(page.url()).hash).toMatch(/^#[\d/]+$/);
});
