import type { Cause } from "pelscope";
import type { Text } from "./text/index.js";

/** What moved an entry, as the label of an arrow. */
export function causeName(t: Text, cause: Cause): string {
  const names: Record<Cause, string> = {
    added: "XADD",
    delivered: t.read,
    reread: t.reread,
    noAck: "NOACK",
    claimed: t.claim,
    claimedJustId: `${t.claim} JUSTID`,
    silent: "SILENT",
    fail: "FAIL",
    fatal: "FATAL",
    retryCount: "RETRYCOUNT",
    acknowledged: t.ack,
    dangled: t.delete,
    restored: "XADD",
    cursorMoved: t.cursorMoved,
    loaded: "",
    deleted: t.delete,
    droppedByDelref: "DELREF",
    droppedWithConsumer: "DELCONSUMER",
    droppedByClaim: t.claim,
  };
  return names[cause];
}
