import { OWNER } from "@keelson/core-contracts";
import { createGateway, listen } from "@keelson/gateway";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

/** Starts Chromium for a file's tests. What it returns opens a store's console there, signed in by a link. */
export function withChromium() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: process.env.KEELSON_TEST_CHROMIUM,
      args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
    });
  }, 60_000);
  afterAll(() => browser.close());

  return async function openConsole(keelson, options = {}) {
    const problems = [];
    const gateway = createGateway(keelson, { version: "1", onError: (one) => problems.push(one) });
    const { url, close } = await listen(gateway, 0);
    const context = await browser.newContext(options);
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => problems.push(error));
    page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
    page.on(
      "console",
      (line) => line.text().includes("Content Security") && problems.push(line.text()),
    );
    onTestFinished(async () => {
      await context.close();
      await close(0);
      expect(problems).toEqual([]);
    });

    await page.goto(`${url}/console/link/${(await keelson.host.sessions.link(OWNER)).token}`);
    return {
      page,
      url,
      go: (path) => page.goto(`${url}/console${path}`),
      press: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
      follow: (name) => page.getByRole("link", { name, exact: true }).first().click(),
      unfold: (name) => page.locator("summary").getByText(name, { exact: true }).first().click(),
      told: (words) => page.locator(".notice").getByText(words).waitFor(),
    };
  };
}

/** What axe takes for serious or critical on the page as it stands. */
export async function barriersOn(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
