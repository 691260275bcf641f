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
const READERS = { [FIRST_GROUP]: "alice", shipping: "carol" };

/** Commands that put another entry in both of the example's groups, whatever is left of them. */
export function refill({ playground: { view } }: Session): string {
  const stream = view.stream(KEY);
  const groups = Object.entries(READERS).map(([name, reader]) => ({
    name,
    reader,
    state: stream?.groups.find((group) => group.name === name),
  }));
  const create = groups.filter(({ state }) => !state);
  return [
    ...create.map(({ name }) => `XGROUP CREATE orders ${name} $ MKSTREAM`),
    ...(groups.every(({ state }) => state?.tally.unread) ? [] : ["XADD orders * item cup"]),
    ...groups.map(
      ({ name, reader }) => `XREADGROUP GROUP ${name} ${reader} COUNT 1 STREAMS orders >`,
    ),
  ].join("\n");
}
