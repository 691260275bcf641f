// A worker with the habits that its arguments name. With none, it is sound.
import { setTimeout as sleep } from "node:timers/promises";
import Redis from "ioredis";

const has = (habit) => process.argv.includes(habit);
const redis = new Redis(process.env.REDIS_URL);
const reader = has("concurrent") || has("timer") ? new Redis(process.env.REDIS_URL) : redis;
const name = `worker-${process.pid}`;
const ack = (id) => redis.xack("orders", "billing", id);
const done = (id) => has("silent") || console.log(`done ${id}`);

async function deadLetter(id) {
  if (has("transaction")) {
    await redis.multi().xadd("dead", "*", "id", id).xack("orders", "billing", id).exec();
    return done(id);
  }
  if (has("ack-before-dead-letter")) await ack(id);
  await redis.xadd("dead", "*", "id", id);
  done(id);
  if (!has("ack-before-dead-letter")) await ack(id);
}

async function handle([id, fields]) {
  if (!fields.includes("item")) return has("no-cap") || deadLetter(id);
  if (has("ack-first")) await ack(id);
  if (has("concurrent")) await sleep(400);
  const isRepeat = has("mark-first") && !(await redis.set(`seen:${id}`, 1, "NX"));
  if (!isRepeat) done(id);
  if (!has("ack-first") && !has("noack")) await ack(id);
}

async function claim() {
  return (await redis.xautoclaim("orders", "billing", name, 30_000, 0))[1];
}

async function read(...options) {
  const reply = await reader.xreadgroup("GROUP", "billing", name, ...options);
  return reply?.[0][1] ?? [];
}

await redis.xgroup("CREATE", "orders", "billing", 0).catch((error) => {
  if (has("busygroup")) throw error;
});
if (has("own-history")) for (const entry of await read("STREAMS", "orders", 0)) await handle(entry);
if (has("timer")) {
  const recover = async () => (await claim()).forEach(handle);
  await recover();
  setInterval(recover, 2500);
}
for (;;) {
  let entries = has("own-history") || has("timer") ? [] : await claim();
  if (!entries.length) {
    const options = [...(has("polls") ? [] : ["BLOCK", 5000]), ...(has("noack") ? ["NOACK"] : [])];
    entries = await read(...options, "STREAMS", "orders", ">");
  }
  if (has("concurrent")) entries.forEach(handle);
  else for (const entry of entries) await handle(entry);
  if (!entries.length && has("exits")) process.exit();
  if (!entries.length && has("polls")) await sleep(50);
}
