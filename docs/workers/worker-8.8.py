"""A worker for Redis 8.8. It needs redis-py."""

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
    """With CLAIM, an entry that failed, or whose worker died, comes before a new one."""
    reply = client.xreadgroup(
        GROUP, NAME, {STREAM: ">"}, count=1, block=1000, claim_min_idle_time=RETRY_MS
    )
    for _, entries in reply:
        for entry_id, fields, _, earlier_deliveries in entries:
            yield entry_id, fields, int(earlier_deliveries) + 1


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
    for entry_id, fields, deliveries in next_entries():
        if stopping.is_set():
            # SILENT hands it to another worker at once, and does not count this delivery.
            client.execute_command("XNACK", STREAM, GROUP, "SILENT", "IDS", 1, entry_id)
        else:
            finish(entry_id, fields, deliveries)
client.close()
