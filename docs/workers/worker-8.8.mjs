// A worker for Redis 8.8. It needs ioredis.
import { randomUUID } from "node:crypto";
import Redis from "ioredis";

const [STREAM, GROUP, DEAD_LETTERS] = ["orders", "billing", "orders:dead"];
const NAME = `worker-${randomUUID().slice(0, 8)}`;
const RETRY_MS = Number(process.env.RETRY_MS ?? 30_000); // Longer than your slowest job.
const MAX_DELIVERIES = 3;

// Your work goes here. It must be safe to do twice.
async function handle(fields) {
  if (!fields.includes("item")) throw new Error("the order has no item");
}

// With CLAIM, an entry that failed, or whose worker died, comes before a new one.
async function nextEntry() {
  const options = ["COUNT", 1, "BLOCK", 1000, "CLAIM", RETRY_MS];
  const reply = await redis.xreadgroup("GROUP", GROUP, NAME, ...options, "STREAMS", STREAM, ">");
  if (!reply) return undefined;
  const [id, fields, , earlierDeliveries] = reply[0][1][0];
  return { id, fields, deliveries: earlierDeliveries + 1 };
}

async function finish({ id, fields, deliveries }) {
  if (deliveries > MAX_DELIVERIES) {
    await redis.xadd(DEAD_LETTERS, "*", "original-id", id, ...fields);
  } else {
    try {
      await handle(fields);
    } catch (error) {
      console.error(`${id} failed: ${error.message}`);
      return; // It stays pending, and is claimed after RETRY_MS.
    }
  }
  console.log(`done ${id}`);
  await redis.xack(STREAM, GROUP, id); // Last, so that a crash cannot lose the entry.
}

let stopping = false;
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => (stopping = true));

if (!process.env.REDIS_URL) throw new Error("Set REDIS_URL.");
const redis = new Redis(process.env.REDIS_URL);
await redis.xgroup("CREATE", STREAM, GROUP, 0, "MKSTREAM").catch((error) => {
  if (!error.message.startsWith("BUSYGROUP")) throw error;
});
while (!stopping) {
  const entry = await nextEntry();
  if (!entry) continue;
  // SILENT hands it to another worker at once, and does not count this delivery.
  if (stopping) await redis.call("XNACK", STREAM, GROUP, "SILENT", "IDS", 1, entry.id);
  else await finish(entry);
}
await redis.quit();
