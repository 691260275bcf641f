//! The Redis protocol in front of a playground. A bare server is the oracle for the replies.

use std::collections::BTreeMap;

use pelscope::Playground;
use pelscope::redis::{Bytes, Server, Words, cli};
use pelscope::socket::{BadRequest, Next, Options, REQUEST_BYTES, Requests, SocketServer};

fn encode(line: &str) -> Vec<u8> {
    let words = cli::split(line.as_bytes()).unwrap();
    let mut wire = format!("*{}\r\n", words.iter().count()).into_bytes();
    for word in words.iter() {
        wire.extend([format!("${}\r\n", word.len()).as_bytes(), word, b"\r\n"].concat());
    }
    wire
}

/// A server with what each connection has been sent.
struct Rig {
    playground: Playground,
    server: SocketServer,
    received: BTreeMap<u32, Vec<u8>>,
    closed: Vec<u32>,
}

impl Rig {
    fn new(options: Options) -> Self {
        let playground = Playground::default();
        let server = SocketServer::new(&playground, options);
        Self { playground, server, received: BTreeMap::new(), closed: Vec::new() }
    }

    fn flush(&mut self) {
        for output in self.server.take_outputs() {
            self.received.entry(output.connection).or_default().extend(output.bytes);
            match output.next {
                Next::Wait => {}
                Next::Resume => self.push(output.connection, &[]),
                Next::Close => self.closed.push(output.connection),
            }
        }
    }

    fn push(&mut self, id: u32, bytes: &[u8]) {
        self.server.receive(&mut self.playground, id, bytes, 0);
        self.flush();
    }

    fn read(&mut self, id: u32) -> String {
        self.flush();
        String::from_utf8(self.received.remove(&id).unwrap_or_default()).unwrap()
    }

    fn ask(&mut self, id: u32, line: &str) -> String {
        self.push(id, &encode(line));
        self.read(id)
    }
}

fn parse<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> (Vec<Words>, Option<BadRequest>) {
    let (mut requests, mut request, mut all) = (Requests::default(), Words::default(), Vec::new());
    for piece in pieces {
        requests.push(piece);
        loop {
            match requests.next_into(&mut request) {
                Ok(true) => all.push(request.clone()),
                Ok(false) => break,
                Err(bad) => return (all, Some(bad)),
            }
        }
    }
    (all, None)
}

#[test]
fn requests_are_the_same_however_they_are_cut() {
    let wire =
        b"*2\r\n$4\r\nECHO\r\n$4\r\n\xff\r\n\0\r\n*0\r\n\r\nSET k \"a b\"\n*-1\r\n*1\r\n$0\r\n\r\n";
    let expected = [
        Words::of(&[b"ECHO", b"\xff\r\n\0"]),
        Words::of(&[b"SET", b"k", b"a b"]),
        Words::of(&[b""]),
    ];
    for size in 1..=wire.len() {
        assert_eq!(parse(wire.chunks(size)), (expected.to_vec(), None), "pieces of {size}");
    }
}

#[test]
fn bad_requests_are_refused_before_their_bytes_arrive() {
    let long_line = vec![b'a'; 64 << 10];
    let too_large = format!("*2\r\n$3\r\nSET\r\n${REQUEST_BYTES}\r\n");
    let cases: [(&[u8], _); 11] = [
        (b"*x\r\n", BadRequest::Count),
        (b"*1\r\n$-1\r\n", BadRequest::Length),
        (b"*1\r\n$+1\r\n", BadRequest::Length),
        (b"*1\r\n:1\r\n", BadRequest::NotAWord(b':')),
        (b"ECHO \"a\r\n", BadRequest::Quoting),
        (&long_line, BadRequest::LongLine),
        (too_large.as_bytes(), BadRequest::TooLarge),
        (b"*2000000000\r\n", BadRequest::TooLarge),
        (b"POST / HTTP/1.1\r\nFLUSHALL\r\n", BadRequest::OtherProtocol),
        (b"\x16\x03\x01", BadRequest::OtherProtocol),
        (b"\x00\x03\x00\x08\r\nFLUSHALL\r\n", BadRequest::OtherProtocol),
    ];
    for (wire, bad) in cases {
        assert_eq!(parse([wire].into_iter()), (Vec::new(), Some(bad)));
    }
}

/// Random traffic gets a bare server's replies, whether recording stops or not, and through renames.
#[test]
fn replies_are_those_of_a_bare_server() {
    const LINES: [&str; 16] = [
        "XADD s * n \"\\xff\"",
        "XADD s * n 2",
        "XGROUP CREATE s g 0 MKSTREAM",
        "XREADGROUP GROUP g alice COUNT 1 BLOCK 50 STREAMS s >",
        "XREADGROUP GROUP g bob BLOCK 0 CLAIM 70 STREAMS s >",
        "XAUTOCLAIM s g main 10 0",
        "XREAD BLOCK 30 STREAMS s $",
        "XPENDING s g - + 10",
        "CLIENT SETNAME alice",
        "CLIENT ID",
        "HELLO 3",
        "MULTI",
        "EXEC",
        "EXEC",
        "DEL s",
        ":advance 5s",
    ];
    for seed in 1..=150u64 {
        let mut state = seed;
        let mut pick = |count: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % count
        };
        let recorded_steps = [usize::MAX, pick(80)][pick(2)];
        let mut rig = Rig::new(Options { recorded_steps, ..Options::default() });
        let mut oracle = Server::new(rig.playground.start().now);
        let ids = [(); 3].map(|()| rig.server.open());
        let names = ids.map(|id| Bytes::from(id.to_string().as_str()));
        let mut expected = [(); 3].map(|()| Vec::new());
        for _ in 0..100 {
            let (who, line) = (pick(3), LINES[pick(LINES.len())]);
            let is_blocked =
                oracle.clients().get(&names[who]).is_some_and(|it| it.waiting().is_some());
            let outcome = if is_blocked {
                let ms = pick(60) as u64;
                rig.server.advance(&mut rig.playground, ms).unwrap();
                oracle.advance(ms)
            } else {
                encode(line).chunks(1 + pick(30)).for_each(|piece| rig.push(ids[who], piece));
                let words = cli::split(line.as_bytes()).unwrap();
                oracle.execute(&names[who], &words.iter().collect::<Vec<_>>())
            };
            outcome
                .reply
                .iter()
                .for_each(|it| it.encode_into(outcome.protocol, &mut expected[who]));
            for woken in &outcome.woken {
                let who = names.iter().position(|name| *name == woken.client).unwrap();
                woken.reply.encode_into(woken.protocol, &mut expected[who]);
            }
        }
        rig.flush();
        for (id, expected) in ids.iter().zip(expected) {
            assert_eq!(rig.received.remove(id).unwrap_or_default(), expected, "seed {seed}");
        }
        assert!(rig.playground.len() <= recorded_steps);
        let mut reopened = Playground::restore(&rig.playground.save()).unwrap();
        assert_eq!(reopened.first_difference(&mut rig.playground), None, "seed {seed}");
    }
}

#[test]
fn a_connection_takes_its_own_name_or_its_consumers() {
    let mut rig = Rig::new(Options::default());
    let [first, second, third] = [(); 3].map(|()| rig.server.open());
    rig.ask(first, "XGROUP CREATE s g 0 MKSTREAM");
    rig.ask(second, "PING");
    rig.ask(third, "PING");
    rig.ask(first, "XREADGROUP GROUP g alice STREAMS s >");
    assert_eq!(rig.server.take_rewritten(), Some(0));
    rig.ask(second, "CLIENT SETNAME alice");
    rig.ask(second, "XREADGROUP GROUP g bob STREAMS s >");
    let sender = |index| rig.playground.action_of(0, index).unwrap().0.client().unwrap().label();
    let senders: Vec<_> = (0..6).map(sender).collect();
    assert_eq!(senders, ["alice", "alice#2", "client-3", "alice", "alice#2", "alice#2"]);
}

#[test]
fn requests_behind_a_blocked_read_run_after_it() {
    let mut rig = Rig::new(Options::default());
    let [reader, test] = [(); 2].map(|()| rig.server.open());
    rig.push(reader, b"XREAD BLOCK 100 STREAMS s $\r\nECHO later\r\nQUIT\r\nSET k v\r\n");
    assert_eq!(rig.ask(test, "PELSCOPE BLOCKED"), "*1\r\n$8\r\nclient-1\r\n");
    assert_eq!(rig.ask(test, "pelscope advance 100"), ":1710000000100\r\n");
    assert_eq!(rig.read(reader), "*-1\r\n$5\r\nlater\r\n+OK\r\n");
    assert_eq!(rig.closed, [reader]);
    assert_eq!(rig.ask(test, "EXISTS k"), ":0\r\n");
}

#[test]
fn a_client_that_does_not_read_gets_no_more_replies() {
    let mut rig = Rig::new(Options::default());
    let id = rig.server.open();
    rig.ask(id, &format!("SET k {}", "v".repeat(400_000)));
    rig.server.receive(&mut rig.playground, id, &encode("GET k").repeat(1000), 0);
    assert_eq!(rig.playground.len(), 4);
    assert_eq!(rig.server.take_outputs()[0].next, Next::Resume);
    rig.server.receive(&mut rig.playground, id, &encode("GET k"), 1_200_000);
    assert_eq!(rig.playground.len(), 4);
}

#[test]
fn what_is_missing_gets_an_error_and_one_notice() {
    let mut rig = Rig::new(Options::default());
    let id = rig.server.open();
    for line in ["HSET h f v", "hset h f w", "help"] {
        assert!(rig.ask(id, line).starts_with("-ERR unknown command"), "{line}");
    }
    assert!(rig.ask(id, "SELECT 1").starts_with("-ERR DB index"));
    let notices = rig.server.take_notices();
    let subjects: Vec<_> = notices.iter().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(subjects, ["HSET", "HELP", "SELECT"]);
}

#[test]
fn recording_stops_once_and_a_full_memory_refuses_only_more_data() {
    let mut rig = Rig::new(Options { recorded_bytes: 1, ..Options::default() });
    let id = rig.server.open();
    for count in 1..5 {
        assert_eq!(rig.ask(id, "INCR n"), format!(":{count}\r\n"));
    }
    assert_eq!((rig.playground.len(), rig.server.take_notices().len()), (1, 1));

    let mut full =
        Rig::new(Options { recorded_steps: 0, heap_in_use: || usize::MAX, ..Options::default() });
    let id = full.server.open();
    assert!(full.ask(id, "XADD s * n 1").starts_with("-ERR"));
    assert_eq!(full.ask(id, "XLEN s"), ":0\r\n");
}

#[test]
fn steps_taken_in_the_playground_reach_the_clients() {
    let mut rig = Rig::new(Options::default());
    let id = rig.server.open();
    assert_eq!(rig.ask(id, "XREAD BLOCK 0 STREAMS s $"), "");
    rig.playground.run(&"main".into(), "XADD s 7-0 n 1").unwrap();
    rig.playground.seek(0);
    rig.server.catch_up(&mut rig.playground);
    assert!(rig.read(id).contains("7-0"));
    rig.playground.reset();
    assert_eq!(rig.ask(id, "PING"), "");
    assert_eq!(rig.closed, [id]);
}
