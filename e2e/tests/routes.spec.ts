import { expect, test } from "./plansift.ts";

test("the table names the requests, and leads to their causes", async ({ app, page }) => {
  await app.open("change-listener");
  await app.button(/^1 route goes offline, 1 route is new/).click();
  await expect(page.locator(".routes tbody tr")).toHaveText([/goes offline.*→ no listener/, /new.*no listener →/]);
  await page.locator(".causes").getByRole("button").first().click();
  await expect(app.cursor).toHaveAttribute("data-status", "changed");
});

test("the picture colours changes and folds the other sites, also with 200", async ({ app, page }) => {
  await app.open("scale-200");
  await app.tab("Routes");
  await expect(page.locator("svg .site")).toHaveCount(2);
  await expect(page.locator("svg .stop.added")).toHaveCount(8);
  await expect(page.locator("svg .stop.changed")).toHaveCount(1);
  await page.getByLabel("Show unchanged listeners").check();
  await expect(page.locator(".picture .pager")).toContainText("Page 1 of");
  await app.button("Next").click();
  await expect(page.locator("svg .stop.added")).toHaveCount(0);
});

test("a gateway that does not change has a picture too", async ({ app, page }) => {
  await app.open("no-op");
  await app.tab("Routes");
  await expect(page.getByText("No request changes its way")).toBeVisible();
  await expect(page.locator("svg .site")).toHaveCount(8);
});

test("a URL is traced step by step, and follows the what-if", async ({ app, page }) => {
  await app.open("path-rule-order");
  await app.tab("Routes");
  await page.getByLabel("Trace a request").fill("https://portal.example.com/api/admin/users");
  await expect(page.locator(".way").first().locator(".differs")).toHaveText([/path.*\/api\/admin\/\*/, /rewrite/]);
  await app.tab("Ignore changes");
  await app.editor.fill("[url_path_map]");
  await app.tab("Routes");
  await expect(page.getByText("No request changes its way")).toBeVisible();
  await page.getByLabel("Trace a request").fill("portal.example.com/api/admin/users");
  await expect(page.locator(".trace .chip")).toHaveText("unchanged");
});
