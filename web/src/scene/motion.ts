/** A card's box on the stage. Offsets ignore transforms, so a card in flight measures true. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Placed extends Box {
  element: HTMLElement;
  deliveries: string | undefined;
}

const FLIGHT = { duration: 650, easing: "cubic-bezier(.45, 0, .2, 1)" };
/** A card that goes less far only makes room for another, and is not lifted. */
const SLIDE = 100;

export function boxOf(element: HTMLElement): Box {
  const face = element.querySelector<HTMLElement>(".face") ?? element;
  const { offsetLeft: x, offsetTop: y, offsetWidth: width } = element;
  return { x, y, width, height: face.offsetHeight };
}

/**
 * Flies each card from where it was last drawn to where it is now. It knows no Redis rule, so an
 * undo or a jump in the history plays as a step does.
 */
export class Motion {
  #placed = new Map<string, Placed>();

  /** Notes where the cards lie. If `animate`, those that have changed places travel. */
  update(stage: HTMLElement, animate: boolean): void {
    const before = this.#placed;
    this.#placed = new Map();
    for (const element of stage.querySelectorAll<HTMLElement>(".lane [data-key]")) {
      const deliveries = element.querySelector<HTMLElement>(".badge")?.dataset.count;
      this.#placed.set(element.dataset.key ?? "", { ...boxOf(element), element, deliveries });
    }
    if (!animate || matchMedia("(prefers-reduced-motion: reduce)").matches) return;

    for (const [key, now] of this.#placed) {
      const was = before.get(key);
      // A card that is new to a group is dealt from the stream's own.
      const original = this.#placed.get(now.element.dataset.id ?? key);
      const from = was ?? (original === now ? undefined : original);
      if (from) fly(now.element, from, now);
      else now.element.animate({ opacity: [0, 1], translate: ["0 -18px", "0 0"] }, FLIGHT);
      if (was && was.deliveries !== now.deliveries) pop(now.element.querySelector(".badge"));
    }
    for (const [key, was] of before) {
      const home = this.#placed.get(was.element.dataset.id ?? key);
      const isUnread = !!home?.element.matches(`.mark ~ *`);
      if (!this.#placed.has(key) && home && isUnread) flyHome(stage, was, home);
    }
  }
}

function fly(element: HTMLElement, from: Box, to: Box): void {
  const [dx, dy] = [from.x - to.x, from.y - to.y];
  if (!dx && !dy) return;
  const isLifted = Math.abs(dx) > SLIDE || dy !== 0;
  const lift = { translate: `${dx / 2}px ${dy / 2 - (dy ? 0 : 26)}px`, scale: 1.1 };
  const start = { translate: `${dx}px ${dy}px`, scale: 1 };
  const end = { translate: "0 0", scale: 1 };
  // A browser plays transforms without drawing the page again, but not a change of z-index.
  element.style.zIndex = isLifted ? "2" : "";
  element.animate(isLifted ? [start, lift, end] : [start, end], FLIGHT);
}

/** The count swells as its card lands. */
function pop(badge: Element | null): void {
  badge?.animate({ scale: [1, 1.5, 1] }, { duration: 450, delay: FLIGHT.duration * 0.7 });
}

/** A copy of a card that has left its group goes back into the stream. */
function flyHome(stage: HTMLElement, from: Placed, to: Box): void {
  const copy = from.element.cloneNode(true) as HTMLElement;
  copy.style.cssText = `position:absolute;left:0;top:0;width:${from.width}px`;
  stage.querySelector(".departing")?.append(copy);
  const translate = [from, to].map(({ x, y }) => `${x}px ${y}px`);
  const flight = copy.animate({ translate, opacity: [1, 1, 0] }, FLIGHT);
  flight.onfinish = flight.oncancel = () => copy.remove();
}
