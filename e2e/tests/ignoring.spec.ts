import { join } from "node:path";
import { root } from "../site.ts";
import { expect, test } from "./plansift.ts";

test("AGIC: from the wipe, past a list that forgets the probes, to the copied block", async ({ app, page }) => {
  await app.open("agic-no-ignore");
  await expect(app.finding("agic-wipe")).toContainText("checkout.example.org");
  await app.button("Try the suggested list").click();
  await expect(app.finding("agic-wipe")).toHaveCount(0);
  await expect(page.locator(".suggestion")).toContainText("Terraform stops managing");
  await expect(page.locator(".what-if")).toContainText("The saved plan would still make");
  const list = await app.editor.inputValue();

  await app.editor.fill(list.replace("probe, ", ""));
  await expect(app.finding("dangling-reference")).toContainText("InvalidResourceReference");
  await app.button("Try it").click();
  await expect(app.headline).toHaveText("No real changes, 31 ignored");
  const block = await app.copy("Copy block");
  expect(block).toMatch(/^lifecycle \{\n {2}ignore_changes = \[\n/);
  expect(block).toContain('    probe,\n');
  expect(block).toContain('tags["managed-by-k8s-ingress"]');
});

test("a folder of .tf files starts the editor, and explains what is kept", async ({ app, page }) => {
  await app.open("agic-partial-ignore");
  await app.tab("Ignore changes");
  const chooser = page.waitForEvent("filechooser");
  await app.button("choose their folder").click();
  await (await chooser).setFiles(join(root, "fixtures/agic-partial-ignore"));
  await expect(app.editor).toHaveValue(/^\[backend_address_pool, .*redirect_configuration\]$/);
  await app.button("Try it").click();
  await expect(app.editor).toHaveValue(/redirect_configuration, probe\]$/);
  await app.tab("Drift");
  await expect(page.getByRole("treegrid")).toContainText("backend_address_pool is in force");
});

test("a function app: from wrong spellings to the copied block", async ({ app, page }) => {
  await app.open("function-perpetual-diff");
  await expect(app.finding("mirrored-setting")).toContainText("Delete the key");
  await app.finding("mirrored-setting").first().getByRole("button").click();
  await expect(app.cursor).toHaveAttribute("aria-level", "2");
  await app.open("function-external-keys");
  await expect(app.finding("outside-key-removed")).toContainText("Deployed code is gone");
  await app.tab("Ignore changes");
  await app.editor.fill("[app_settings.WEBSITE_RUN_FROM_PACKAGE]");
  await expect(app.finding("ignore-no-effect")).toContainText('app_settings["WEBSITE_RUN_FROM_PACKAGE"]');
  await app.editor.fill('[app_settings.["WEBSITE_RUN_FROM_PACKAGE"]]');
  await expect(page.locator(".refusal")).toContainText("Line 1, column 2");
  await app.button("Fix it").click();
  await expect(app.editor).toHaveValue('[app_settings["WEBSITE_RUN_FROM_PACKAGE"]]');
  await expect(app.row("WEBSITE_RUN_FROM_PACKAGE")).toHaveAttribute("data-status", "ignored");
  await expect(app.row("WEBSITE_RUN_FROM_PACKAGE")).toContainText("ignored by app_settings[");
  await app.row("WEBSITE_ENABLE_SYNC_UPDATE_SITE").hover();
  await app.button("Ignore this").click();
  await expect(app.headline).toHaveText("No real changes, 2 ignored");
  expect(await app.copy("Copy block")).toBe(
    'lifecycle {\n  ignore_changes = [\n    app_settings["WEBSITE_RUN_FROM_PACKAGE"],\n    app_settings["WEBSITE_ENABLE_SYNC_UPDATE_SITE"],\n  ]\n}',
  );
});

test("Terraform 0.13: an absent key needs a placeholder", async ({ app, page }) => {
  await app.open("ignore-absent-key-tf0.13");
  await app.tab("Ignore changes");
  await app.editor.pressSequentially('[tags["scanned"]]');
  await expect(app.finding("ignore-no-effect")).toContainText("Before 0.14");
  await expect(app.row("scanned")).toHaveAttribute("data-status", "removed");
  await page.getByLabel("I will add the placeholder keys").check();
  await expect(app.row("scanned")).toHaveAttribute("data-status", "ignored");
  expect(await app.copy("Copy block")).toContain('# Add to tags:  "scanned" = "placeholder"');
});

test("ignoring one block of a set says that the whole type goes, and what that swallows", async ({ app, page }) => {
  await app.open("add-site");
  await page.keyboard.press("n");
  await page.keyboard.press("i");
  await expect(page.locator(".what-if")).toContainText("backend_address_pool is a set");
  await expect(app.finding("ignore-swallows-edit")).toContainText("pool-docs");
  await app.button("End what-if").click();
  await expect(app.headline).toHaveText("8 real changes, 30 spurious recreations");
});
