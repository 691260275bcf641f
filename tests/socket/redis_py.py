"""Drives a server on a manual clock with redis-py, as a test in Python would."""

import sys
from concurrent.futures import ThreadPoolExecutor

import redis

client = redis.Redis.from_url(sys.argv[1])
client.xgroup_create("s", "g", 0, mkstream=True)


def blocked_read(pool):
    read = pool.submit(client.xreadgroup, "g", "alice", {"s": ">"}, block=60_000)
    while not client.execute_command("PELSCOPE", "BLOCKED"):
        assert not read.done(), read.result()
    return read


with ThreadPoolExecutor() as pool:
    read = blocked_read(pool)
    client.execute_command("PELSCOPE", "ADVANCE", 60_000)
    assert not read.result()

    read = blocked_read(pool)
    pipeline = client.pipeline(transaction=False)
    assert pipeline.xadd("s", {"body": b"\0\xff\r\n"}, "1-0").xlen("s").execute() == [b"1-0", 1]
    assert repr({b"body": b"\0\xff\r\n"}) in repr(read.result())

assert client.pipeline().xack("s", "g", "1-0").incr("n").execute() == [1, 1]
assert sorted(client.scan_iter()) == [b"n", b"s"]
assert client.info()["redis_version"] == "8.8.0"
print("ok")
