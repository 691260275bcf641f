"""A worker for Redis 7.2. It needs redis-py."""

import os
import signal
import sys
import threading
import uuid

import redis

STREAM, GROUP, DEAD_LETTERS = "orders", "billing", "orders:dead"
NAME = f"worker-{uuid.uuid4().hex[:8]}"
RETRY_MS = int(os.environ.get("RETRY_MS", 30_000))  # Longer than your slowest job.
MAX_DELIVERIES = 3


def handle(fields):
    """Your work goes here. It must be safe to do twice."""
    if "item" not in fields:
        raise ValueError("the order has no item")


def next_entries():
    """An entry that failed, or whose worker died, comes before a new one."""
    for idle in client.xpending_range(STREAM, GROUP, "-", "+", 1, idle=RETRY_MS):
        # The reply is empty if another worker was quicker.
        claimed = client.xclaim(STREAM, GROUP, NAME, RETRY_MS, [idle["message_id"]])
        return [(entry_id, fields, idle["times_delivered"] + 1) for entry_id, fields in claimed]
    reply = client.xreadgroup(GROUP, NAME, {STREAM: ">"}, count=1, block=1000)
    return [(entry_id, fields, 1) for _, entries in reply for entry_id, fields in entries]


def finish(entry_id, fields, deliveries):
    if deliveries > MAX_DELIVERIES:
        client.xadd(DEAD_LETTERS, {"original-id": entry_id, **fields})
    else:
        try:
            handle(fields)
        except Exception as error:
            print(f"{entry_id} failed: {error}", file=sys.stderr)
            return  # It stays pending, and is claimed after RETRY_MS.
    print(f"done {entry_id}", flush=True)
    client.xack(STREAM, GROUP, entry_id)  # Last, so that a crash cannot lose the entry.


stopping = threading.Event()
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, lambda *_: stopping.set())

client = redis.Redis.from_url(os.environ["REDIS_URL"], decode_responses=True)
try:
    client.xgroup_create(STREAM, GROUP, 0, mkstream=True)
except redis.ResponseError as error:
    if not str(error).startswith("BUSYGROUP"):
        raise
while not stopping.is_set():
    for entry in next_entries():
        finish(*entry)
client.close()
