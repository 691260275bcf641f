import type { Lang, Playground, Steps } from "pelscope";
import { readBlock } from "pelscope/example/block";
import { ATTRIBUTES, type Attribute, continued } from "pelscope/example/options";
import { langOf } from "../components/translations.js";
import css from "./element.css?inline";
import type { Embed } from "./embed.js";

/** `pel-scope`'s `state` attribute. */
type State = "waiting" | "loading" | "ready" | "failed";

const NEAR = "400px";
const Base = globalThis.HTMLElement ?? Object;

let ownUrl: URL;
let sheet: CSSStyleSheet;

/** Defines the tag once, so that loading the script twice is harmless. */
export function definePelScope(script: URL): void {
  if (customElements.get("pel-scope")) return;
  ownUrl = script;
  sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  customElements.define("pel-scope", PelScope);
}

/** The light shell of an embed. It shows the author's code block until the rest has loaded. */
export class PelScope extends Base {
  static observedAttributes = ATTRIBUTES;

  /** The names on a code block's `# pelscope:` line that mean nothing. */
  unknownOptions: string[] = [];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #nearness = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#begin(),
    { rootMargin: NEAR },
  );
  readonly #edits = new MutationObserver(() => this.script !== this.#started && this.#restart());
  #script: string | undefined;
  #started: string | undefined;
  /** Stands for one attempt to load. Work that finds another in its place has been overtaken. */
  #loading: Promise<void> | undefined;
  #embed: Embed | undefined;
  #lesson: HTMLElement | undefined;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    this.#showBlock();
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#root.addEventListener(type, (event) => {
        if (this.getAttribute("state") === "ready") event.stopPropagation();
      });
    }
    // A framework may have set the property before the tag was defined.
    if (Object.hasOwn(this, "script")) {
      this.#script = this.script;
      Reflect.deleteProperty(this, "script");
    }
  }

  connectedCallback(): void {
    this.#edits.observe(this, { childList: true, characterData: true, subtree: true });
    if (!this.#loading) this.#wait();
  }

  disconnectedCallback(): void {
    this.#edits.disconnect();
    this.#nearness.disconnect();
    // A move is a removal too, but the element is back before this runs.
    setTimeout(() => this.isConnected || this.#stop());
  }

  attributeChangedCallback(name: Attribute, old: string | null, value: string | null): void {
    if (old === value || name === "theme") return;
    if (name === "loading") {
      if (!this.#loading && this.isConnected) this.#wait();
    } else if (name === "lang" && this.#lesson) this.#lesson.lang = this.#lang;
    else if (name === "lang" && this.#embed) void this.#embed.example.setLang(this.#lang);
    else if (name === "panels" && this.#embed) this.#embed.requestUpdate();
    else this.#restart();
  }

  /** The author's commands: the code block's text, unless this has been set. */
  get script(): string {
    return this.#script ?? readBlock(this);
  }

  set script(text: string) {
    this.#script = text;
    this.#restart();
  }

  /** The state, to read. It is absent until the embed is ready, and in a lesson. */
  get playground(): Playground | undefined {
    return this.#embed?.example.walk.playground;
  }

  /** Loads now, wherever the element is on the page. The other methods do this first. */
  async load(): Promise<void> {
    if (!this.isConnected) throw new Error("Add the <pel-scope> to the document first.");
    this.#begin();
    const loading = this.#loading;
    try {
      await loading;
    } catch (error) {
      if (this.#loading === loading || !this.#loading) throw error;
    }
    if (this.#loading !== loading) await this.load();
  }

  async run(text: string): Promise<Steps> {
    const { model } = (await this.#ready()).example;
    const steps = model.run(text);
    if (!steps) throw model.problem;
    return steps;
  }

  async step(): Promise<void> {
    const { walk } = (await this.#ready()).example;
    walk.goTo(walk.done + 1);
  }

  async runAll(): Promise<void> {
    const { walk } = (await this.#ready()).example;
    walk.goTo(walk.total);
  }

  async reset(): Promise<void> {
    await (await this.#ready()).reset();
  }

  /** The address of the present state in the full playground. */
  async link(): Promise<string> {
    return (await this.#ready()).example.link();
  }

  get #lang(): Lang {
    return langOf(this.closest("[lang]")?.getAttribute("lang") || navigator.language);
  }

  async #ready(): Promise<Embed> {
    await this.load();
    if (!this.#embed) throw new Error("A lesson takes its commands from the reader.");
    const embed = this.#embed;
    await embed.example.catchUp();
    return embed;
  }

  #wait(): void {
    this.#setState("waiting");
    if (this.getAttribute("loading") !== "click") {
      this.#showBlock();
      this.#nearness.observe(this);
      return;
    }
    this.#nearness.disconnect();
    const run = make("button", this.#lang === "en" ? "Run" : "运行");
    run.className = "run";
    // A failure is shown and announced.
    run.onclick = () => this.#runOnClick().catch(() => {});
    this.#showBlock(run);
  }

  async #runOnClick(): Promise<void> {
    await this.runAll();
    await this.#embed?.focusControls();
  }

  #begin(): void {
    if (this.#loading) return;
    this.#nearness.disconnect();
    this.#setState("loading");
    const loading = this.#create().then(
      ({ view, embed }) => {
        if (this.#loading !== loading) return embed?.example.free();
        this.#embed = embed;
        this.#lesson = embed ? undefined : view;
        this.#root.replaceChildren(make("div", view));
        this.#setState("ready");
        this.#announce("pel-ready");
      },
      (error) => {
        if (this.#loading === loading) this.#fail(error);
        throw error;
      },
    );
    this.#loading = loading;
    // It has been shown and announced; only a caller of `load` needs it thrown as well.
    loading.catch(() => {});
  }

  async #create(): Promise<{ view: HTMLElement; embed?: Embed }> {
    this.#started = this.script;
    const lessonId = this.getAttribute("lesson");
    if (lessonId !== null) {
      const { createLesson } = await import("./lesson.js");
      return { view: createLesson(lessonId, this.#lang) };
    }
    const wasm = import("../../../pkg/src/load.js").then(({ loadCore }) => loadCore());
    const [{ createEmbed }] = await Promise.all([import("./embed.js"), wasm]);
    const earlier = await this.#earlier();
    const embed = await createEmbed({
      host: this,
      lang: this.#lang,
      ownUrl,
      earlier: earlier && { host: earlier, example: () => earlier.#embed?.example },
      announce: (type, detail) => this.#announce(type, detail),
      restart: () => this.#restart(),
    });
    return { view: embed, embed };
  }

  /** The embed that `continues` names. It must come first, so no two can wait for each other. */
  async #earlier(): Promise<PelScope | undefined> {
    const id = this.getAttribute("continues");
    if (id === null) return undefined;
    const all = [...(this.getRootNode() as ParentNode).querySelectorAll<PelScope>("pel-scope")];
    const earlier = continued(all.slice(0, all.indexOf(this)), id);
    await earlier.load();
    if (!earlier.#embed) throw new Error("An example cannot continue a lesson.");
    return earlier;
  }

  #fail(error: Error): void {
    this.#loading = undefined;
    const retry = make("button", "Try again");
    retry.onclick = () => this.#begin();
    this.#showBlock(make("p", `The interactive example did not load. ${error.message} `, retry));
    this.#setState("failed");
    this.#announce("pel-error", { error });
  }

  #restart(): void {
    if (!this.#loading) return;
    this.#stop();
    if (this.isConnected) this.#wait();
  }

  #stop(): void {
    this.#showBlock();
    this.#embed?.example.free();
    this.#embed = this.#lesson = this.#loading = undefined;
    this.#setState("waiting");
  }

  #showBlock(...notes: Element[]): void {
    this.#root.replaceChildren(make("slot"), ...notes);
  }

  #setState(state: State): void {
    this.setAttribute("state", state);
  }

  #announce(type: string, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

function make(tag: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}
