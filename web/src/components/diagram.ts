import { html, nothing, type PropertyDeclarations, svg, type TemplateResult } from "lit";
import type { Move, Standing, Tally, Transitions } from "pelscope";
import { styles } from "../styles/index.js";
import { causeName } from "./causes.js";
import own from "./diagram.css?inline";
import {
  CLASSIC_EDGES,
  type Edge,
  HEIGHT,
  NODES,
  type Node,
  type Point,
  policyEdges,
  rareEdge,
  releaseEdges,
  WIDTH,
} from "./diagram-layout.js";
import { define, SessionElement } from "./element.js";
import { count } from "./format.js";

type Arrow = Edge & { lit?: boolean };

const percent = (x: number) => `${(100 * x) / WIDTH}%`;
const placed = ([x, y]: Point) => `left:${percent(x)};top:${y}px`;

const arrowhead = (id: string) => svg`
  <marker
    id=${id} viewBox="0 0 8 8" refX="6" refY="4" orient="auto"
    markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse"
  ><path d="M0 .5 8 4 0 7.5z" /></marker>`;

/** Lights each move's own arrow. A move without one gets it, in the place of any that it would hide. */
function light(usual: Edge[], step: Transitions | undefined): Arrow[] {
  const arrows: Arrow[] = usual.map((edge) => ({
    ...edge,
    lit: edge.cause === "spared" && !!step?.holdsPending,
  }));
  for (const { from, to, cause } of step?.moves ?? []) {
    const alike = arrows.filter((arrow) => arrow.from === from && arrow.to === to);
    const own = alike.find((arrow) => arrow.cause === cause);
    const spare = alike.find(({ lit }) => !lit);
    const rare = from && rareEdge(from, to, cause);
    if (own) own.lit = true;
    else if (spare) Object.assign(spare, { cause, detail: undefined, lit: true });
    else if (rare) arrows.push({ ...rare, lit: true });
  }
  return arrows;
}

/** The standings of the entries in one group, with the way that the last step took lit. */
export class DiagramElement extends SessionElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = { group: {} };
  declare group: string;

  protected override render(): unknown {
    const { t, session, group } = this;
    const tally = session.stream?.groups.find(({ name }) => name === group)?.tally;
    if (!tally) return nothing;
    const step = session.transitions.find((it) => it.key === session.key && it.group === group);
    const hasXnack = session.hasModes("XNACK");
    const hasPolicies = session.hasModes("XACKDEL");
    const usual = [
      ...CLASSIC_EDGES.map((edge) =>
        edge.cause === "dangled" && hasPolicies ? { ...edge, detail: "KEEPREF" } : edge,
      ),
      ...(hasXnack ? releaseEdges(t.max) : []),
      ...(hasPolicies ? policyEdges(t.stays) : []),
    ];
    const arrows = light(usual, step);
    const nodes = Object.entries(NODES).filter(([name]) => hasXnack || name !== "released");
    const said = step ? this.#describe(step) : "";
    return html`
      <figure aria-label="${t.transitions}: ${group}">
        <div class="drawing">
          <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
            ${arrowhead("tip")}${arrowhead("lit-tip")}
            ${arrows.map(({ lit, path }) => svg`<path class="edge ${lit ? "lit" : ""}" d=${path} />`)}
          </svg>
          ${nodes.map(([name, node]) => this.#node(name as keyof Tally, node, tally, step))}
          ${arrows.map((arrow) => this.#label(arrow))}
        </div>
        <figcaption class=${said ? "" : "muted"}>${said || t.untouched}</figcaption>
      </figure>`;
  }

  #node(standing: keyof Tally, node: Node, tally: Tally, step?: Transitions): TemplateResult {
    const total = tally[standing];
    const lit = step?.moves.some(({ to }) => to === standing);
    const place = `${placed(node.at)};width:${percent(node.width)}`;
    return html`
      <span class="node ${standing} ${total ? "" : "none"} ${lit ? "lit" : ""}" .style=${place}>
        ${total ? html`<b>${count(total)}</b> ` : nothing}${this.t.standings[standing as Standing]}
      </span>`;
  }

  #label({ cause, detail, at, align, lit }: Arrow): TemplateResult {
    return html`
      <span class="label ${align ?? ""} ${lit ? "lit" : ""}" aria-hidden="true" .style=${placed(at)}>
        ${cause === "spared" ? "ACKED" : causeName(this.t, cause)}
        ${detail ? html`<small>${detail}</small>` : nothing}
      </span>`;
  }

  #describe({ moves, holds, deleted, kept }: Transitions): string {
    const { t } = this;
    const move = ({ from, to, cause, count: total, first }: Move) => {
      const way = `${from ? `${t.standings[from]} ` : ""}→ ${t.standings[to]}`;
      return `${total > 1 ? t.entries(total) : first} ${way} (${causeName(t, cause)})`;
    };
    const parts = [
      ...moves.map(move),
      holds && t.holds,
      deleted && `${t.entries(deleted)} ${t.deleted}`,
      kept && !holds && `${t.entries(kept)} ${t.kept}`,
    ];
    return parts.filter(Boolean).join(" · ");
  }
}

define("pel-diagram", DiagramElement);
