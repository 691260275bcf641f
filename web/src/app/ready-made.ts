import type { Playground } from "pelscope";
import type { Wanted } from "../compare/comparison.js";

export interface ReadyMade {
  setup: string;
  /** The columns, given a playground that has run the set-up. */
  variants(playground: Playground): Wanted[];
  /** What to try next in every column. */
  next: string[];
}

const TWO_ORDERS = `XADD orders 1-0 item mug
XADD orders 2-0 item lamp
XGROUP CREATE orders billing 0`;
const READ = "XREADGROUP GROUP billing alice STREAMS orders >";

export const READY_MADE: Record<"nack" | "ackdel" | "noack" | "claim", ReadyMade> = {
  nack: {
    setup: `${TWO_ORDERS}\n${READ}\n:advance 5s`,
    variants: ({ view }) => view.variants("XNACK orders billing SILENT IDS 1 1-0"),
    next: ["XCLAIM orders billing bob 60000 1-0", "XPENDING orders billing - + 10"],
  },
  ackdel: {
    setup: `${TWO_ORDERS}
${READ}
XGROUP CREATE orders shipping 0
XREADGROUP GROUP shipping bob STREAMS orders >
:advance 5s`,
    variants: ({ view }) => view.variants("XACKDEL orders billing KEEPREF IDS 1 1-0"),
    next: [
      "XREADGROUP GROUP shipping bob COUNT 1 STREAMS orders 0",
      "XACKDEL orders shipping ACKED IDS 1 1-0",
    ],
  },
  noack: {
    setup: TWO_ORDERS,
    variants: () => [
      { label: "XACK", script: "XREADGROUP GROUP billing alice COUNT 1 STREAMS orders >" },
      { label: "NOACK", script: "XREADGROUP GROUP billing alice COUNT 1 NOACK STREAMS orders >" },
    ],
    next: [":advance 1m\nXAUTOCLAIM orders billing bob 60000 0-0", "XACK orders billing 1-0"],
  },
  claim: {
    setup: `${TWO_ORDERS}\n${READ}\nXADD orders 3-0 item desk\n:advance 1m`,
    variants: () => [
      { label: "XCLAIM", script: "XCLAIM orders billing bob 60000 1-0" },
      { label: "XAUTOCLAIM", script: "XAUTOCLAIM orders billing bob 60000 0-0" },
      {
        label: "XREADGROUP CLAIM",
        script: "XREADGROUP GROUP billing bob CLAIM 60000 STREAMS orders >",
      },
    ],
    next: ["XPENDING orders billing - + 10"],
  },
};
