import { expect, fixture, planOf, test } from "./plansift.ts";

const resized = (sizes: Record<string, number>) =>
  planOf(...Object.entries(sizes).map(([name, size]): [string, unknown, unknown] => [`a_b.${name}`, { size: 0 }, { size }]));

test("against an earlier plan the news lead, and what is the same keeps its tick", async ({ app, page }) => {
  const progress = page.locator(".progress [role=status]");
  const earlier = resized({ left: 1, edited: 2, kept: 3 });
  await app.open("first", earlier);
  for (const name of ["edited", "kept"]) await page.getByLabel(`Tick a_b.${name}`).check();
  await expect(progress).toHaveText("2 of 3 reviewed");
  await app.open("second", resized({ kept: 3, edited: 4, added: 5 }));
  await expect(progress).toHaveText("0 of 3 reviewed");

  await app.compareWith("%PDF-1.7");
  await expect(page.getByRole("alert")).toContainText("PDF");
  await app.compareWith(earlier);
  await expect(page.getByRole("main")).toContainText(/^\W*[^.]*Since the earlier plan: 1 new, 1 different, 1 as before, 1 gone/);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.locator(".news li")).toHaveText([/different.*a_b.edited/, /new.*a_b.added/, /gone.*a_b.left/]);
  await expect(page.locator(".item .since")).toHaveText(["as before", "different", "new"]);
  await expect(progress).toHaveText("1 of 3 reviewed");
  await expect(page.getByLabel("Tick a_b.kept")).toBeChecked();

  await app.reopen(await app.saveReport());
  await expect(page.locator(".news")).toContainText("a_b.left");
});

test("the review is saved as HTML, masked even while secrets are revealed", async ({ app }) => {
  await app.open("certificate-rotated");
  await app.button("Reveal secrets").click();
  await expect(app.row("password")).toContainText("CANARY");
  const html = await app.saveReport("Save as HTML");
  expect(html).toMatch(/^<!doctype html>/i);
  expect(html).toContain("password");
  expect(html).not.toMatch(/CANARY|<script/);
});

const ACCEPTING = `[[accept]]
address = "azurerm_role_assignment.*"
code = "access-widened"
reason = "Agreed in <b>SEC-12</b>"`;

test("settings dropped with the plan mark a finding as accepted, with the reason", async ({ app, page }) => {
  await app.drop({ "plan.json": fixture("estates/azure-platform/plan.json"), "plansift.toml": ACCEPTING });
  await expect(app.finding("settings")).toContainText("plansift.toml");
  await expect(page.locator(".item", { hasText: "pipeline_owner" })).toContainText("1 accepted");
  await page.locator(".topic li", { hasText: "Agreed in <b>SEC-12</b>" }).getByRole("button").click();
  await expect(app.finding("access-widened").locator(".accepted")).toHaveText("Accepted Agreed in <b>SEC-12</b>");
});

test("settings dropped later take effect, and wrong ones lose nothing", async ({ app, page }) => {
  await app.open("plan", planOf(["a_b.c", { customer: "Ada Lovelace" }, { customer: "Grace Hopper" }]));
  await expect(app.row("customer")).toContainText("Grace Hopper");
  await app.drop({ "plansift.toml": '[mask]\nnames = ["customer"]' });
  await expect(app.row("customer")).toContainText("(sensitive)");
  await app.drop({ "plansift.toml": "\n[musk]" });
  await expect(page.getByRole("alert")).toContainText("Line 2");
  await expect(app.row("customer")).toContainText("(sensitive)");
  await app.search.fill("Hopper");
  await expect(page.getByText("Masked values are never searched")).toBeVisible();
});
