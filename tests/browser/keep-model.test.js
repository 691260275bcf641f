// Random use of the page, against a model: which commands the user typed into which piece of work.
// Each command has a mark of its own. SEEDS and ACTIONS set the size of the run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { createPlayground } from "pelscope";
import { random } from "../support.js";
import {
  database,
  deleteRow,
  dialog,
  fragment,
  HEADER,
  historyOf,
  newTab,
  openFile,
  shareLink,
  textOf,
} from "./keep-support.js";
import { button, input, openExample } from "./page-support.js";
import { command, eventually, goToTab } from "./support.js";

const { SEEDS = 3, ACTIONS = 30 } = process.env;
const marksIn = (text) => new Set(text.match(/mark\d+x/g));
const isWithin = (some, all) => [...some].every((mark) => all.has(mark));
const columns = (page) =>
  page
    .locator("pel-comparison")
    .getByRole("group")
    .filter({ has: button(page, "Keep") });

/** The marks that a user can get back to in a stored piece: in its history, set aside or compared. */
async function reachable(all, record) {
  const playground = await createPlayground({ history: textOf(all, record.id) });
  const histories = [undefined, ...playground.view.overview().setAside.map(({ branch }) => branch)];
  return marksIn(
    histories.map((branch) => playground.save(branch)).join() + JSON.stringify(record.comparisons),
  );
}

class User {
  log = [];
  /** The marks of each piece that should be stored. */
  pieces = [];
  /** The marks of the piece on screen. It is in `pieces` once it has been changed. */
  current = new Set();
  #marks = 0;

  constructor(page, pick) {
    Object.assign(this, { page, pick });
  }

  #mark() {
    return `mark${this.#marks++}x`;
  }

  #changed(mark) {
    if (mark) this.current.add(mark);
    if (!this.pieces.includes(this.current)) this.pieces.push(this.current);
  }

  async #shows(mark) {
    await this.page.getByText(mark).filter({ visible: true }).first().waitFor();
  }

  async type() {
    const mark = this.#mark();
    await command(this.page, `ECHO ${mark}`);
    this.#changed(mark);
  }

  async runFromThePast() {
    await this.type();
    await button(this.page, "Undo").click();
    await this.type();
  }

  async compare() {
    await goToTab(this.page, "Compare");
    const choice = ["XNACK modes", "Your own"][this.pick(2)];
    await button(this.page, choice).click();
    if (choice === "Your own" && this.pick(2))
      await this.page.getByRole("button", { name: /^Start again/ }).click();
    if (!(await columns(this.page).count())) {
      await this.page.getByLabel("Add a variant").fill("PING");
      await this.page.keyboard.press("Enter");
    }
    await this.type();
    if (this.pick(2)) await button(columns(this.page).first(), "Keep").click();
    else await goToTab(this.page, "Playground");
    await this.page.getByRole("slider").waitFor();
  }

  async reset() {
    await button(this.page, "Reset").click();
    await eventually(async () =>
      assert.equal(await this.page.getByRole("slider").getAttribute("max"), "0"),
    );
    this.current = new Set();
  }

  async openAFile() {
    const mark = this.#mark();
    await openFile(this.page, `file${this.#marks}.txt`, `ECHO ${mark}`);
    this.current = new Set();
    this.#changed(mark);
  }

  async load() {
    const [mark, source] = [this.#mark(), await createPlayground()];
    source.run(`XADD loaded 1-0 a ${mark}`);
    await button(await dialog(this.page, "Open"), "Load a real stream").click();
    const load = this.page.getByRole("dialog", { name: "Load a real stream" });
    await load
      .getByRole("textbox", { name: /^Paste/ })
      .fill(source.run("XINFO STREAM loaded FULL").text);
    await button(load, "Load").click();
    await load.waitFor({ state: "hidden" });
    await this.page
      .getByText(/^Loaded/)
      .first()
      .waitFor();
    this.current = new Set();
    this.#changed(mark);
  }

  async followALink() {
    const [mark, compared] = [this.#mark(), this.#mark()];
    const variants = [
      { label: "", script: "PING", steps: `ECHO ${compared}\n`, end: 1, client: "main" },
    ];
    const comparison = { base: HEADER, client: "main", variants, later: [`ECHO ${compared}`] };
    const link = fragment({
      history: `${HEADER}ECHO ${mark}\n`,
      position: 1,
      comparison,
      showComparison: false,
    });
    await this.page.evaluate((to) => location.assign(to), link);
    await this.#shows(mark);
    this.current = new Set([mark, compared]);
  }

  /** Opens the dialog, and picks a row with the model's piece for it. */
  async #pickRow() {
    const all = await database(this.page);
    const records = all.work.sort((a, b) => b.changed - a.changed);
    const index = this.pick(records.length);
    const marks = await reachable(all, records[index]);
    const piece = this.pieces.find((own) => own.size === marks.size && isWithin(own, marks));
    const list = await dialog(this.page, "Open");
    return [list.getByRole("listitem").nth(index), piece, list];
  }

  async openSaved() {
    if (!this.pieces.length) return;
    const [row, piece, list] = await this.#pickRow();
    if (piece === this.current) await this.page.keyboard.press("Escape");
    else await button(row, "Open").click();
    await list.waitFor({ state: "hidden" });
    this.current = piece;
  }

  async delete() {
    if (!this.pieces.length) return;
    const [row, piece, list] = await this.#pickRow();
    await deleteRow(row);
    this.pieces = this.pieces.filter((other) => other !== piece);
    await eventually(async () =>
      assert.equal(await list.getByRole("listitem").count(), this.pieces.length),
    );
    await this.page.keyboard.press("Escape");
    if (piece === this.current) this.current = new Set();
  }

  async reload() {
    const before = await historyOf(this.page);
    await this.page.reload();
    assert.equal(await historyOf(this.page), before);
  }

  async typeAndReloadAtOnce() {
    await this.type();
    await this.page.reload();
    await input(this.page).waitFor();
  }

  /** The second tab takes the piece on, and the first then goes on in a copy. */
  async useASecondTab() {
    await this.type();
    await this.expectStored();
    const [second, mark] = [await newTab(this.page), this.#mark()];
    await command(second, `ECHO ${mark}`);
    this.pieces[this.pieces.indexOf(this.current)] = new Set([...this.current, mark]);
    await this.expectStored();
    await second.close();
    await this.type();
  }

  async share() {
    const link = new URL(await shareLink(this.page)).hash.slice("#s2.".length);
    const marks = marksIn(inflateSync(Buffer.from(link, "base64url")).toString());
    assert.ok(isWithin(marks, this.current), `the link holds ${[...marks]}`);
  }

  /** Each piece is stored with exactly its own marks, all reachable, and no other mark is anywhere. */
  expectStored() {
    const sorted = (sets) => sets.map((marks) => [...marks].sort().join(" ")).sort();
    return eventually(async () => {
      const all = await database(this.page);
      const found = await Promise.all(all.work.map((record) => reachable(all, record)));
      assert.deepEqual(sorted(found), sorted(this.pieces), this.log.join(", "));
      const kept = new Set(this.pieces.flatMap((marks) => [...marks]));
      assert.ok(isWithin(marksIn(JSON.stringify(all)), kept), this.log.join(", "));
    });
  }
}

const CHOICES = [
  "type",
  "runFromThePast",
  "compare",
  "compare",
  "reset",
  "openAFile",
  "load",
  "followALink",
  "openSaved",
  "delete",
  "reload",
  "typeAndReloadAtOnce",
  "useASecondTab",
  "share",
];

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`nothing typed is lost, and nothing deleted or foreign is kept: seed ${seed}`, async (t) => {
    const user = new User(await openExample(t), random(seed * 7919));
    // Every action comes once before any comes again.
    for (let left = []; user.log.length < ACTIONS; ) {
      if (!left.length) left = [...CHOICES];
      const [action] = left.splice(user.pick(left.length), 1);
      user.log.push(action);
      await user[action]().catch((error) => assert.fail(`${user.log.join(", ")}: ${error.stack}`));
      await user.expectStored();
    }
  });
}
