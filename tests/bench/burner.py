"""Prints the milliseconds that burner-redis takes for the given number of cycles."""

import asyncio
import sys
import time

from burner_redis import BurnerRedis


async def main(cycles):
    redis = BurnerRedis()
    await redis.xgroup_create("orders", "billing", id="0", mkstream=True)
    acknowledged = 0
    start = time.perf_counter()
    for _ in range(cycles):
        entry = await redis.xadd("orders", {"item": "mug"})
        await redis.xreadgroup("billing", "alice", {"orders": ">"}, count=1)
        acknowledged += await redis.xack("orders", "billing", entry)
    elapsed = time.perf_counter() - start
    assert acknowledged == cycles
    print(elapsed * 1000)


asyncio.run(main(int(sys.argv[1])))
