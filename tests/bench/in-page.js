// Runs in the measured page, so that no time goes on a test driver's own searching and waiting.

/** Defines `window.user`, whose actions resolve once their result has been painted. */
export function defineUser() {
  /** Each selector is looked for in the shadow root of the one before. */
  const find = (path) =>
    path.reduce((at, selector) => (at?.shadowRoot ?? at)?.querySelector(selector), document);
  const inWorkspace = (...path) =>
    find(["pel-app", "pel-workspace", ...path]) ??
    find(["pel-scope", "pel-embed", "pel-workspace", ...path]);
  const inComparison = (...path) =>
    find(["pel-app", "pel-compare-tab", "pel-comparison", ...path]) ??
    find(["pel-scope", "pel-embed", "pel-comparison", ...path]);
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const current = () => inWorkspace("pel-console", ".current")?.textContent;

  async function until(seen) {
    const deadline = performance.now() + 120_000;
    do {
      await painted();
      if (performance.now() > deadline) throw new Error(`Never seen: ${seen}`);
    } while (!seen());
  }

  async function command(line) {
    const field = () => inWorkspace("pel-console", "pel-prompt", "textarea");
    if (!field()) await until(field);
    field().value = line;
    field().dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    const last = line.slice(line.lastIndexOf("\n") + 1);
    await until(() => current()?.includes(last));
  }

  window.user = {
    command,
    async timed(action, given) {
      performance.mark(action);
      await this[action](given);
      performance.mark(action);
    },
    async scroll(share) {
      const scroller = inWorkspace("pel-pending, pel-pending-search", ".scroller");
      const before = scroller.textContent;
      scroller.scrollTop = share * scroller.scrollHeight;
      await until(() => scroller.textContent !== before);
    },
    async undo() {
      const before = current();
      const undo = inWorkspace("pel-timeline", "[aria-label=Undo]");
      (undo ?? find(["pel-scope", "pel-embed", "[aria-label='Step back']"])).click();
      await until(() => current() !== before);
    },
    async compare() {
      inWorkspace("pel-console", ".current .compare").click();
      await until(() => inComparison(".verdict"));
    },
    async closeComparison() {
      (find(["pel-app", "nav a"]) ?? find(["pel-scope", "pel-embed", ".close"])).click();
      await until(current);
    },
    async share() {
      const dialog = () => find(["pel-app", "pel-keep", "pel-share-dialog", "dialog"]);
      find(["pel-app", "pel-keep", ".share"]).click();
      await until(() => dialog()?.open && dialog().querySelector("section"));
      dialog().close();
    },
  };
}
