import { AxeBuilder } from "@axe-core/playwright";
import { expect, fixture, test } from "./plansift.ts";

const settings = [["light", 1440], ["dark", 1024], ["light", 390]] as const;

for (const [colorScheme, width] of settings) {
  test(`axe finds nothing serious on any view, ${colorScheme} at ${width} px`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 1100 });
    const check = async (view: string) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), view).toEqual([]);
    };
    await app.drop({ wrong: fixture("small/wrong-inputs/validate.json") });
    await expect(page.getByRole("alert")).toBeVisible();
    await check("start page");
    await app.open("estates/azure-platform");
    await check("overview");
    await app.open("unknown-host-name");
    await page.locator(".topic button", { hasText: "application_gateway" }).last().click();
    await expect(app.row("settings-shop")).toBeVisible();
    await check("blocks");
    await app.row("host_name").click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await check("a row in full");
    await app.button("Close").click();
    await app.open("agic-shared-gateway");
    await app.tab("Routes");
    await app.button("Trace").first().click();
    await expect(page.locator(".trace")).toBeVisible();
    await check("routes");
    await app.tab("Ignore changes");
    await app.editor.fill("[probe]");
    await expect(page.locator(".what-if")).toBeVisible();
    await app.editor.fill("[probe[0]]");
    await expect(page.locator(".refusal")).toBeVisible();
    await check("ignore changes");
    await app.tab("Drift");
    await check("drift");
    await app.button("Help").click();
    await check("help");
  });
}
