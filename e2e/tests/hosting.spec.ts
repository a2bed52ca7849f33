import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../site.ts";
import { expect, test } from "./plansift.ts";

test("once loaded, it works with the network off", async ({ app, context }) => {
  await app.open("small");
  await context.setOffline(true);
  await app.open("aws-security-group");
  await app.open("add-site");
  await expect(app.headline).toHaveText("8 real changes, 30 spurious recreations");
});

test("the policy refuses inline script and other origins", async ({ page, site }) => {
  await page.goto(site.url);
  const policy = await page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  const sources = new Set(policy?.split(/;? /).filter((word) => !/^[a-z-]+$/.test(word)));
  expect(sources).toEqual(new Set(["'none'", "'self'", "'wasm-unsafe-eval'"]));
  await expect(page.addScriptTag({ content: "document.title = 'ran'" })).rejects.toThrow(/Content Security Policy/);
});

test("from file:// it says what to do", async ({ page }) => {
  await page.goto(pathToFileURL(join(root, "dist/index.html")).href, { waitUntil: "networkidle" });
  await expect(page.getByText("serve the page instead")).toBeVisible();
});

test("without WebAssembly it says what to do", async ({ page, site }) => {
  await page.addInitScript("delete globalThis.WebAssembly");
  await page.goto(site.url, { waitUntil: "networkidle" });
  await expect(page.getByText("needs JavaScript and WebAssembly")).toBeVisible();
});
