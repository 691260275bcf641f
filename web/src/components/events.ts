import type { Playground, Suggestion } from "pelscope";

export interface Requests {
  /** Show a history as new work, or carry on from a playground, which the sender frees. */
  "pel-open": { history: string; position?: number } | { playground: Playground; client?: string };
  /** Run each variant on a fork of the sender's session, from `position`. */
  "pel-compare": {
    variants: Pick<Suggestion, "label" | "script">[];
    position: number;
    client: string;
  };
}

export type Request<Name extends keyof Requests> = CustomEvent<Requests[Name]>;

/** Asks whatever holds `from` to do something. */
export function request<Name extends keyof Requests>(
  from: Element,
  name: Name,
  detail: Requests[Name],
): void {
  from.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
}
