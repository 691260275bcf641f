import assert from "node:assert/strict";
import { test } from "node:test";
import { presets, simulate } from "pelscope/simulate";
import { checkAccessibility, eventually, NARROW, open, WIDE } from "./support.js";

const heading = (page, name) => page.getByRole("heading", { name, level: 2 }).waitFor();

function row(page, name, ...expected) {
  const cells = page.locator("pel-simulate").getByRole("row", { name }).getByRole("cell");
  return eventually(async () => assert.deepEqual(await cells.allInnerTexts(), expected));
}

async function set(scope, label, value) {
  const input = scope.getByLabel(label, { exact: true });
  await input.fill(value);
  await input.press("Enter");
}

test("it opens on a preset that has run, and states the actual figures", async (t) => {
  const page = await open(t, "#simulate");
  await heading(page, "Poison loops for ever under SILENT");
  const { failedAttempts, unread } = (await simulate(presets[0])).runs[0].totals[0];
  await page.getByText(`failed ${failedAttempts.toLocaleString("en")} times`).waitFor();
  await row(page, /^Dead-lettered set/, "0", "4", "4");
  await row(page, /^Still unread/, String(unread), "0", "0");
});

test("each preset has a link, and each group its totals", async (t) => {
  const page = await open(t, "#simulate/delref");
  await heading(page, /^DELREF robs/);
  const { lost } = (await simulate(presets[3])).runs[0].totals[1];
  await row(page, /^Lost/, String(lost), "0");
  await page.getByRole("button", { name: "billing", exact: true }).click();
  await row(page, /^Lost/, "0", "0");
  await page.getByRole("link", { name: "NOACK in a crash" }).click();
  await heading(page, /^NOACK loses/);
  await page.goBack();
  await heading(page, /^DELREF robs/);
});

test("the last chart shows the harm that each preset is about", async (t) => {
  const page = await open(t, "#simulate/poison");
  for (const [link, chart] of [
    ["Poison under SILENT", "Failed attempts"],
    ["Claiming too soon", "Processed twice"],
    ["NOACK in a crash", "Lost"],
  ]) {
    await page.getByRole("link", { name: link }).click();
    await page.getByRole("slider", { name: `Moment in the chart: ${chart}` }).waitFor();
  }
});

test("edits run at once and withdraw the preset's claim, which its link restores", async (t) => {
  const page = await open(t, "#simulate/poison");
  const policy = (letter) => page.getByRole("group", { name: `Policy ${letter}` });
  await policy("A").getByLabel("On failure").selectOption("fatal");
  await heading(page, "Your own simulation");
  await row(page, /^Failed attempts/, "4", "20", "4");
  await page.getByRole("button", { name: "Remove Policy A" }).click();
  await row(page, /^Failed attempts/, "20", "4");
  assert.equal(await policy("A").getByLabel("On failure").inputValue(), "fail");
  await page.getByRole("button", { name: "Add a policy" }).click();
  await set(policy("C"), "Retry cap (deliveries)", "");
  await row(page, /^Dead-lettered set/, "4", "4", "0");
  await page.getByRole("button", { name: "Add a group" }).click();
  await page.getByRole("button", { name: "analytics", exact: true }).waitFor();

  await page.getByRole("link", { name: "Poison under SILENT" }).click();
  await heading(page, /^Poison loops/);
  assert.equal(await policy("A").getByLabel("On failure").inputValue(), "silent");
});

test("a simulation's own settings are in the address, through a reload and Back", async (t) => {
  const page = await open(t, "#simulate");
  await set(page, "Messages", "200");
  await row(page, /^All messages/, "200", "200", "200");
  assert.match(page.url(), /#simulate\/own\//);
  await page.reload();
  await row(page, /^All messages/, "200", "200", "200");
  await page.getByRole("button", { name: "Open A in the playground" }).click();
  await page.getByLabel("Command", { exact: true }).waitFor();
  await page.goBack();
  await row(page, /^All messages/, "200", "200", "200");
  await page.goBack();
  await heading(page, /^Poison loops/);
  await page.evaluate(() => location.assign("#simulate/own/%7B%22work"));
  await page.getByText("may have been cut short").waitFor();
});

test("a policy offers what its server can run, and a disabled field blocks nothing", async (t) => {
  const page = await open(t, "#simulate/threshold");
  const policy = page.getByRole("group", { name: "Policy A" });
  await policy.getByLabel("Server").selectOption("redis-7.2");
  const offered = policy.getByLabel("Acknowledge with").getByRole("option");
  await eventually(async () => assert.deepEqual(await offered.allInnerTexts(), ["XACK", "NOACK"]));
  assert.equal(await policy.getByLabel("Claim with").inputValue(), "sweep");
  await set(policy, "Retry cap (deliveries)", "0");
  await page.getByText("must be a whole number").waitFor();
  await policy.getByLabel("Acknowledge with").selectOption("noack");
  await page.getByRole("columnheader", { name: /Redis 7.2 · NOACK/ }).waitFor();
});

test("a bad setting is named, and the results stay", async (t) => {
  const page = await open(t, "#simulate/noack");
  await heading(page, /^NOACK loses/);
  const alert = page.locator("pel-simulate").getByRole("alert");
  for (const value of ["5000000", "", "1.5"]) {
    await set(page, "Messages", value);
    await alert.getByText("“Messages” must be a whole number from 1 to 1,000,000.").waitFor();
  }
  assert.equal(
    await page.getByLabel("Messages", { exact: true }).getAttribute("aria-invalid"),
    "true",
  );
  await row(page, /^All messages/, "1,000", "1,000");
  await checkAccessibility(page);
  await set(page, "Messages", "200");
  await row(page, /^All messages/, "200", "200");
  assert.equal(await alert.innerText(), "");
});

test("a run that the step limit cuts short says so above its charts", async (t) => {
  const page = await open(t, "#simulate/trim");
  await heading(page, /^MAXLEN trims/);
  await set(page, "Messages", "30000");
  await page.locator(".headline").getByText("Policy B was stopped at the step limit").waitFor();
});

test("the totals and the charts say why finished messages show as dropped", async (t) => {
  const page = await open(t, "#simulate/delref");
  const { acknowledged, dropped } = (await simulate(presets[3])).runs[0].totals[1];
  await row(page, /^Acknowledged/, String(acknowledged), "1,000");
  await row(page, /^Dropped/, String(dropped), "0");
  await page.getByText("show some finished messages as dropped").waitFor();
});

test("a long run shows progress, and can be cancelled", async (t) => {
  const page = await open(t, "#simulate/recovery");
  await heading(page, /^XNACK recovers/);
  await set(page, "Messages", "1000000");
  const bar = page.getByRole("progressbar", { name: "Simulation progress" });
  await eventually(async () => assert.ok((await bar.evaluate((element) => element.value)) > 0));
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByText("The results shown are from earlier settings.").waitFor();
  await set(page, "Messages", "300");
  await row(page, /^All messages/, "300", "300");
});

for (const browser of ["chromium", "firefox"]) {
  test(`a moment is picked by pointer or keyboard, and opens in ${browser}`, async (t) => {
    const page = await open(t, "#simulate/poison", { browser });
    const slider = page.getByRole("slider", { name: /Pending$/ });
    await slider.click();
    assert.match(
      await slider.getAttribute("aria-valuetext"),
      /^(29\.8|30|30\.2)\ss: A \d, B \d, C \d$/,
    );
    await slider.press("End");
    await slider.press("ArrowLeft");
    assert.match(await slider.getAttribute("aria-valuetext"), /^59\.8\ss: A 4, B 0, C 0$/);
    await page.getByRole("button", { name: "Open A in the playground" }).press("Enter");
    const owners = page
      .getByRole("table", { name: /^Pending entries/ })
      .getByRole("cell", { name: /^billing-\d$/ });
    await eventually(async () => assert.equal(await owners.count(), 4));
  });
}

for (const [locale, colorScheme, viewport, title] of [
  ["en-US", "light", WIDE, /^DELREF robs/],
  ["zh-CN", "dark", NARROW, /^DELREF 会夺走/],
]) {
  test(`it is accessible and fits: ${locale}, ${colorScheme}, ${viewport.width}px`, async (t) => {
    const page = await open(t, "#simulate/delref", { locale, colorScheme, viewport });
    await heading(page, title);
    await checkAccessibility(page);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= viewport.width);
  });
}
