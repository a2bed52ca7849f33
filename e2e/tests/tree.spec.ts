import { expect, planOf, test } from "./plansift.ts";

test("real changes come first and open, and spurious ones say why", async ({ app, page }) => {
  await app.open("add-site");
  await expect(page.locator(".facts")).toContainText(
    "Terraform prints 30 blocks removed and 38 added. In fact 8 are added and 30 are spurious recreations.",
  );
  const blocks = page.locator('.row.block[aria-level="2"]');
  await expect(blocks.nth(1)).toHaveAttribute("data-name", "settings-docs");
  await expect(blocks.nth(1)).toHaveAttribute("data-status", "added");
  await expect(blocks.nth(1)).toHaveAttribute("aria-expanded", "true");
  await expect(blocks.nth(2)).toHaveAttribute("data-status", "spurious");
  await expect(blocks.nth(2)).toContainText("↻");
  await blocks.nth(2).click();
  await expect(app.row("affinity_cookie_name")).toHaveText(/= "".*= null.*empty and unset mean the same/);
});

test("unchanged things fold away, and come back on request", async ({ app, page }) => {
  await app.open("add-site");
  await expect(app.row("6 the same")).toBeVisible();
  await expect(app.row("pool-api")).toHaveCount(0);
  await page.getByRole("checkbox", { name: "Unchanged" }).check();
  await expect(app.row("pool-api")).toHaveAttribute("data-status", "unchanged");
});

test("the switch pairs blocks as Terraform does", async ({ app }) => {
  await app.open("small");
  await app.button("As Terraform prints it").click();
  const recreated = app.page.locator('.row.block[data-status="spurious"]');
  await expect(recreated).toHaveText([/^-↻/, /^\+↻/]);
});

test("only rows in view exist, and scrolling reaches the last", async ({ app, page }) => {
  await app.open("scale-200");
  await app.button("Expand all").click();
  const total = async () => Number(await page.getByRole("treegrid").getAttribute("aria-rowcount"));
  await expect.poll(total).toBeGreaterThan(4000);
  await page.getByRole("main").evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  await expect(page.locator(`[aria-rowindex="${await total()}"]`)).toBeInViewport();
  expect(await page.locator(".row").count()).toBeLessThan(80);
});

test("rows fill a tall screen, and reach beyond its edges", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 2000 });
  await app.open("hidden-in-30-sites");
  await app.button("Expand all").click();
  const [first, last] = [page.locator(".rows > .row").first(), page.locator(".rows > .row").last()];
  await expect.poll(async () => (await last.boundingBox())?.y).toBeGreaterThan(2050);
  await page.getByRole("main").evaluate((pane) => pane.scrollTo(0, 5000));
  await expect(first).not.toHaveAttribute("aria-rowindex", "2");
  await expect.poll(async () => (await first.boundingBox())?.y).toBeLessThan(-50);
  await expect.poll(async () => (await last.boundingBox())?.y).toBeGreaterThan(2050);
});

test("differences inside long values are marked, and the whole is a click away", async ({ app, page }) => {
  const id = (group: string) => `/subscriptions/0000/resourceGroups/${group}/providers/Microsoft.Network/things/one`;
  const object = (word: string) => ({ target: id(word), script: `#!/bin/sh\nset -e\nserve --mode ${word}\nexit` });
  await app.open("long", planOf(["a_b.c", object("blue"), object("green")]));
  await expect(page.locator(".row mark")).toHaveText(["blue", "green", "blue", "green"]);
  await expect(app.row("target")).not.toContainText("/subscriptions/");
  await app.row("target").click();
  await expect(page.getByRole("dialog")).toContainText(id("green"));
});

test("a reference is a link to its block", async ({ app }) => {
  await app.open("add-site");
  await app.row("probe_name").getByRole("button", { name: "probe-docs" }).click();
  await expect(app.cursor).toHaveAttribute("data-name", "probe-docs");
  await expect(app.cursor).toBeInViewport();
  await expect(app.cursor).toContainText("serves docs.example.com");
});

test("text from a plan stays text", async ({ app, page }) => {
  const hostile = "<img src=x onerror=alert(1)>\u202e";
  await app.open("hostile", planOf([`a_b.c["${hostile}"]`, { [hostile]: "a" }, { [hostile]: hostile }]));
  await expect(page.locator(".row.value")).toContainText("<img src=x onerror=alert(1)>\\u{202e}");
  await expect(page.locator("img")).toHaveCount(0);
  expect(await page.content()).not.toContain("\u202e");
});

test("a long value opens whole, from any of its lines, and can be copied", async ({ app, page }) => {
  const object = (word: string) => ({ script: `${word}\n${"echo again\n".repeat(4000)}last ${word}\n` });
  await app.open("long", planOf(["a_b.c", object("blue"), object("green")]));
  await app.row("#1").click();
  await expect(page.getByRole("dialog")).toContainText("last green");
  expect(await app.copy("Copy whole after")).toBe(object("green").script);
  const whole = page.locator(".sides .after").last();
  await expect(whole.locator("mark").last()).not.toBeInViewport();
  await whole.getByRole("button", { name: "Next difference" }).click();
  await expect(whole.locator("mark").last()).toBeInViewport();
});

test("a string that is shown as a tree opens whole, by mouse or by key", async ({ app, page }) => {
  const object = (replicas: number) => ({ values: `image: web\nspec:\n  replicas: ${replicas}\n` });
  await app.open("yaml", planOf(["a_b.c", object(1), object(2)]));
  await expect(app.row("replicas")).toBeVisible();
  await app.button("Open whole").click();
  expect(await app.copy("Copy after")).toBe(object(2).values);
  await app.button("Close").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  for (const key of "nv") await page.keyboard.press(key);
  expect(await app.copy("Copy whole before")).toBe(object(1).values);
});
