"""Publishes two orders with FastStream, and prints them as its subscriber got them."""

import asyncio
import sys

from faststream.redis import RedisBroker, StreamSub
from redis.asyncio import Redis

broker = RedisBroker(sys.argv[1], logger=None)
items = []


@broker.subscriber(stream=StreamSub("orders", group="billing", consumer="alice"))
async def handle(item: str):
    items.append(item)


async def main():
    await broker.start()
    for item in ("mug", "pen"):
        await broker.publish(item, stream="orders")
    async with Redis.from_url(sys.argv[1]) as client:
        while len(items) < 2 or (await client.xpending("orders", "billing"))["pending"]:
            await asyncio.sleep(0.01)
    await broker.stop()
    print(*items)


asyncio.run(asyncio.wait_for(main(), 60))
