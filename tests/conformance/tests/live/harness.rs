//! The comparison can fail, and the timers that it fires early are real ones.

use std::io::{ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;

use pelscope_conformance::live::{Redis, first_difference};
use pelscope_conformance::{START, Script};

#[test]
fn a_command_that_only_redis_has_is_a_difference() {
    let difference = first_difference("XADD s * f v\nLPUSH list a\nPING").unwrap();
    assert_eq!((difference.index, difference.redis.as_str()), (1, ":1"));
}

#[test]
fn a_client_that_only_redis_keeps_waiting_is_a_difference() {
    let difference = first_difference("BLPOP block 0\nBLPOP x block 0").unwrap();
    assert_eq!(difference.redis, "(waits)");
}

#[test]
fn left_alone_redis_times_out_one_millisecond_after_the_deadline() {
    let mut redis = Redis::start();
    redis.play(&Script::parse("XGROUP CREATE s g $ MKSTREAM"), &[]);
    let mut reader = UnixStream::connect(redis.socket()).unwrap();
    reader.write_all(b"PING\r\nXREADGROUP GROUP g c BLOCK 10 STREAMS s >\r\n").unwrap();
    reader.read_exact(&mut [0; b"+PONG\r\n".len()]).unwrap();
    reader.set_nonblocking(true).unwrap();

    // Being woken for nothing does not restart the wait.
    redis.set_time(START + 5);
    for line in ["MULTI", "XADD s 1 f v", "XREADGROUP GROUP g d STREAMS s >", "EXEC"] {
        redis.ask(&line.split(' ').collect::<Vec<_>>());
    }
    let mut reply = [0; 5];
    redis.set_time(START + 10);
    assert_eq!(reader.read(&mut reply).unwrap_err().kind(), ErrorKind::WouldBlock);
    redis.set_time(START + 11);
    reader.read_exact(&mut reply).unwrap();
    assert_eq!(&reply, b"*-1\r\n");
}
