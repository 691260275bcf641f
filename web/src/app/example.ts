import type { Session } from "../components/session.js";

/** Both groups hold the same entries, so that KEEPREF, DELREF and ACKED each end differently. */
export const EXAMPLE = `XADD orders 1-0 item mug
XADD orders 2-0 item lamp
XADD orders 3-0 item desk
XADD orders 4-0 item pen
XGROUP CREATE orders billing 0
XGROUP CREATE orders shipping 0
XREADGROUP GROUP shipping carol COUNT 3 STREAMS orders >
:advance 5s
XREADGROUP GROUP billing alice COUNT 3 STREAMS orders >`;

export const KEY = "orders";
export const FIRST_GROUP = "billing";
export const SECOND_GROUP = "shipping";
export const READERS = { [FIRST_GROUP]: "alice", [SECOND_GROUP]: "carol" };
/** How long a worker is silent before another may take its entries. */
export const CRASH_MS = 60_000;

const ITEMS = ["cup", "book", "vase", "rug", "clock", "sofa"];

export const readNext = (group: keyof typeof READERS): string =>
  `XREADGROUP GROUP ${group} ${READERS[group]} COUNT 1 STREAMS ${KEY} >`;

export const takeOver = (consumer: string): string =>
  `XAUTOCLAIM ${KEY} ${FIRST_GROUP} ${consumer} ${CRASH_MS} 0 COUNT 1`;

/** The next order, whose ID is short for as long as the stream's are. */
export function addOrder({ playground: { view } }: Session): string {
  const rows = view.stream(KEY)?.rows ?? 0;
  const last = rows ? view.rows(KEY, rows - 1, 1)[0].id : "0-0";
  const id = /^\d{1,6}-/.test(last) ? `${Number.parseInt(last, 10) + 1}-0` : "*";
  return `XADD ${KEY} ${id} item ${ITEMS[rows % ITEMS.length]}`;
}

/** Commands that put another entry in both of the example's groups, whatever is left of them. */
export function refill(session: Session): string {
  const stream = session.playground.view.stream(KEY);
  const names = [SECOND_GROUP, FIRST_GROUP] as const;
  const stateOf = (name: string) => stream?.groups.find((group) => group.name === name);
  return [
    ...names
      .filter((name) => !stateOf(name))
      .map((name) => `XGROUP CREATE ${KEY} ${name} $ MKSTREAM`),
    ...(names.every((name) => stateOf(name)?.tally.unread) ? [] : [addOrder(session)]),
    ...names.map(readNext),
  ].join("\n");
}
