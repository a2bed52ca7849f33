import { defineConfig } from "@playwright/test";
import { downloadsPath, firefoxPath } from "./browser.ts";
import chromium from "./playwright.config.ts";

// This channel drives a stock Firefox over WebDriver BiDi, where Playwright otherwise needs its own patched build.
export default defineConfig(chromium, {
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    // Firefox has no permissions for the clipboard. The preference lets a test read it without a prompt.
    permissions: [],
    launchOptions: {
      executablePath: firefoxPath,
      downloadsPath,
      firefoxUserPrefs: {
        "dom.events.testing.asyncClipboard": true,
        // Firefox's default, which Playwright turns off.
        "security.fileuri.strict_origin_policy": true,
      },
    },
  },
});
