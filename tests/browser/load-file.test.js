import assert from "node:assert/strict";
import { test } from "node:test";
import {
  expectStep,
  fixture,
  HEADER,
  historyOf,
  message,
  openFile,
  rewritten,
} from "./keep-support.js";
import { expectText, openExample, stream } from "./page-support.js";

/** Drags a file over the page and lets go. It holds `text`, repeated `times`. */
async function drop(page, name, text, times = 1) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text, times]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(Array(times).fill(new Blob([text])), name));
      return transfer;
    },
    [name, text, times],
  );
  await page.dispatchEvent("body", "dragover", { dataTransfer });
  await page.getByText("Drop a script").waitFor();
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

test("a saved history opens exactly, with its own start time", async (t) => {
  const page = await openExample(t);
  const history = (await fixture("history-1.pelscope")).replace("1710000000000", "1234");
  await openFile(page, "history.pelscope", history);
  await expectStep(page, 12, 12);
  await page.reload();
  assert.equal(await historyOf(page), await rewritten(history));
});

test("a dropped paste runs from a fresh start, and shows what it could not read", async (t) => {
  const page = await openExample(t);
  const paste = '\ufeff127.0.0.1:6379> XADD s 1-0 a b\r\n"1-0"\r\n127.0.0.1:6379> XADD s "2\r\n';
  await drop(page, "<b>notes.md", paste);
  await expectText(message(page), /Opened <b>notes\.md: 1 step\./);
  await expectText(stream(page, "s"), /1-0/);
  await page
    .getByText(/^Line 3/)
    .first()
    .waitFor();
});

test("a file that cannot be opened is named with the cause, and changes nothing", async (t) => {
  const page = await openExample(t);
  const cases = [
    ["empty.txt", "", /no commands/],
    ["picture.png", Buffer.of(0x89, 0x50, 0xff), /not UTF-8 text/],
    ["cut.pelscope", `${HEADER}"PING"\n"XADD" "s`, /Line 4/],
    ["newer.pelscope", ":pelscope 3\n", /newer version/],
  ];
  for (const [name, content, cause] of cases) {
    await openFile(page, name, content);
    await expectText(message(page), cause);
    await expectStep(page, 9, 9);
  }
  await drop(page, "huge.txt", "x".repeat(1 << 20), 257);
  await expectText(message(page), /huge\.txt was not opened\. The limit for a file is 256 MiB/);
  await expectStep(page, 9, 9);
});
