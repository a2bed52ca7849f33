import { expect, fixture, test } from "./plansift.ts";

const ADD_SITE = "8 real changes, 30 spurious recreations";

test("a binary plan can be dropped", async ({ app, page }) => {
  await app.drop({ tfplan: fixture("forms/add-site/tfplan") });
  await expect(page.locator(".source")).toContainText("tfplan");
  await expect(app.headline).toHaveText(ADD_SITE);
  expect(await app.saveReport()).not.toContain("CANARY");
});

test("a zip gives its plan once, and says what it skipped", async ({ app }) => {
  await app.drop({ "artifact.zip": fixture("forms/artifact.zip") });
  await expect(app.headline).toContainText("real change");
  const { plans } = JSON.parse(await app.saveReport()) as { plans: { name: string }[] };
  expect(plans.map(({ name }) => name)).toEqual(["artifact.zip/out/prod.tfplan"]);
  await expect(app.finding("skipped")).toContainText("README.md");
});

test("a log can be pasted", async ({ app, page }) => {
  const lines = fixture("forms/add-site/plan.log").toString().split("\n");
  const log = lines.map((line) => `2026-01-05T06:14:20.1234567Z ${line}\n`).join("");
  await page.evaluate((text) => navigator.clipboard.writeText(text), log);
  await page.keyboard.press("ControlOrMeta+V");
  await expect(app.headline).toHaveText(ADD_SITE);
  await expect(app.finding("text-plan")).toHaveCount(1);
});
