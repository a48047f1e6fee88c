// The Content Security Policy. That the page keeps to it is held by every test: see `faults` in page.js.
import { expect, test } from "./page.js";

test("markup that found its way into the page could run no script and set no style", async ({ app, page, faults }) => {
  await app.visit();
  await page.evaluate(() => {
    const markup = '<script>self.ran = true</script><style>p { order: 7 }</style><p id="planted" style="order: 7">';
    document.body.append(document.createRange().createContextualFragment(markup));
    setTimeout(() => setTimeout("self.ran = true"));
  });
  const kinds = ["script-src eval", "script-src-elem inline", "style-src-attr inline", "style-src-elem inline"];
  await expect.poll(() => [...new Set(faults)].sort()).toEqual(kinds.map((kind) => `Against the policy: ${kind}`));
  faults.length = 0;
  expect(await page.evaluate(() => self.ran)).toBeUndefined();
  await expect(page.locator("#planted")).toHaveCSS("order", "0");
});

test("the policy names no other origin, and lets the page's own styles through", async ({ app, page }) => {
  await app.visit();
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  const sources = policy.split(";").flatMap((directive) => directive.trim().split(/\s+/).slice(1));
  expect(policy).toMatch(/^default-src 'none';/);
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "'wasm-unsafe-eval'", "data:"]));
  await expect(app.allocations.first()).toHaveCSS("transform", /^matrix/);
  await app.showText();
  await expect(page.locator(".cm-scroller")).toHaveCSS("display", "flex");
});
