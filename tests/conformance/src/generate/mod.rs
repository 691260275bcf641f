//! Seeded scripts that know the state they have built, so that most commands do something.

mod connection;
mod groups;
mod keyspace;
mod streams;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use pelscope_redis::commands::Reading;
use pelscope_redis::{Capability, Release, Server};

use crate::{Input, START, Script, Wire, Word, engine, is};

/// A command under construction.
#[derive(Default)]
struct Line(Vec<Word>);

impl Line {
    fn of(keywords: &str) -> Self {
        Self::default().keywords(keywords)
    }

    fn keywords(mut self, keywords: &str) -> Self {
        self.0.extend(keywords.split_whitespace().map(Word::from));
        self
    }

    fn word(mut self, word: impl AsRef<[u8]>) -> Self {
        self.0.push(word.as_ref().to_vec());
        self
    }

    fn then(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }
}

/// A way to write a command, and how often to use it.
type Maker = (u32, fn(&mut Generator) -> Line);

#[derive(Default)]
struct Client {
    name: Word,
    unanswered: usize,
    in_transaction: bool,
}

struct Generator {
    random: Rng,
    server: Server,
    script: Script,
    keys: Vec<Word>,
    groups: Vec<Word>,
    consumers: Vec<Word>,
    clients: Vec<Client>,
    speaker: usize,
    nodes_sized: bool,
    /// Each episode has a character of its own; these are percentages.
    odd_values: u32,
    malformed: u32,
    blocking: u32,
    automatic_ids: u32,
    idempotent: u32,
}

/// A few hundred inputs that start from an empty server and end by reading every stream in full.
pub fn episode(seed: u64) -> Script {
    episode_on(Release::default(), seed)
}

/// An [`episode`] for any server.
pub fn episode_on(release: Release, seed: u64) -> Script {
    let mut generator = Generator::new(release, seed);
    // If the engine panics, the script so far is the one to look at.
    let _ = catch_unwind(AssertUnwindSafe(|| generator.write()));
    generator.script
}

impl Generator {
    fn new(release: Release, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let binary = random.u32(..5) == 0;
        let mut names = |plain: [&str; 3], odd: [&[u8]; 3]| -> Vec<Word> {
            let names = if binary { odd } else { plain.map(str::as_bytes) };
            names[..random.usize(1..=3)].iter().map(|name| name.to_vec()).collect()
        };
        let keys = names(["s", "t", "u"], [b"k \xff\r\n", b"", b"a\0b"]);
        let groups = names(["g", "h", "i"], [b"g\0'\n", "组".as_bytes(), b""]);
        let consumers = names(["bo", "al", "cy"], [b"", b"\"\\\x80", b"c\0#"]);
        let clients = [crate::first_client(), "b".into(), "c".into(), "d".into()];
        let mut one_of = |levels: &[u32]| levels[random.usize(..levels.len())];
        Self {
            odd_values: one_of(&[0, 0, 2, 10]),
            malformed: one_of(&[0, 2, 5, 25]),
            blocking: one_of(&[0, 0, 0, 10, 60]),
            automatic_ids: one_of(&[0, 0, 50, 100]),
            idempotent: one_of(&[0, 0, 5, 60]),
            server: Server::of_release(release, START),
            script: Script { release, ..Script::default() },
            clients: clients.map(|name| Client { name, ..Client::default() }).into(),
            speaker: 0,
            nodes_sized: false,
            random,
            keys,
            groups,
            consumers,
        }
    }

    fn write(&mut self) {
        // Leaving some commands out and favouring others reaches states that an even mix does not.
        let makers =
            [streams::MAKERS, groups::MAKERS, keyspace::MAKERS, connection::MAKERS].concat();
        let weigh = |(weight, make): Maker| (weight * *self.pick(&[0, 1, 1, 1, 1, 3]), make);
        let mut makers: Vec<_> = makers.into_iter().map(weigh).collect();
        makers.push((40, streams::xadd));
        let total: u32 = makers.iter().map(|(weight, _)| weight).sum();

        self.set_the_scene();
        for _ in 0..self.random.u32(50..500) {
            match self.random.u32(..200) {
                0..12 => self.advance(),
                12 if self.chance(30) => self.disconnect(),
                _ => {
                    self.choose_speaker();
                    let mut roll = self.random.u32(..total);
                    let chosen = makers.iter().find(|(weight, _)| {
                        let passed = roll.checked_sub(*weight);
                        roll = passed.unwrap_or(0);
                        passed.is_none()
                    });
                    let line = if self.clients[self.speaker].in_transaction && self.chance(25) {
                        Line::of(self.pick::<&str>(&["EXEC", "EXEC", "EXEC", "DISCARD"]))
                    } else {
                        chosen.expect("the roll is below the total").1(self)
                    };
                    // A few refusals show the error. More would crowd out what the server can do.
                    if self.is_supported(&line) || self.chance(10) {
                        let line = self.spoil(line);
                        self.say(line);
                    }
                }
            }
        }
        for key in self.keys.clone() {
            let words = Line::of("XINFO STREAM").word(key).keywords("FULL COUNT 0").0;
            self.play(Input::Command { client: "audit".into(), words });
        }
    }

    fn is_supported(&self, Line(words): &Line) -> bool {
        let words: Vec<_> = words.iter().map(Vec::as_slice).collect();
        Reading::of(&words).is_none_or(|reading| self.server.release().meets(reading.command.needs))
    }

    /// How often to use an option: `percent`, or seldom if the server lacks it.
    fn if_able(&self, needs: Capability, percent: u32) -> u32 {
        if self.server.release().has(needs) { percent } else { percent.min(2) }
    }

    fn set_the_scene(&mut self) {
        if self.chance(25) {
            self.say(Line::of("HELLO 3"));
        }
        if self.chance(70) {
            let entries = self.number(1..7);
            self.say(Line::of("CONFIG SET stream-node-max-entries").word(entries));
        } else if self.chance(50) {
            let bytes = self.number(20..400);
            self.say(Line::of("CONFIG SET stream-node-max-bytes").word(bytes));
        }
        for key in self.keys.clone() {
            for group in self.groups.clone() {
                if self.chance(75) {
                    self.say(
                        Line::of("XGROUP CREATE").word(&key).word(group).keywords("0 MKSTREAM"),
                    );
                }
            }
        }
        let backlog = *self.pick(&[0, 0, 3, 3, 10, 10, 30, 250]);
        for _ in 0..backlog {
            let line = streams::plain_xadd(self);
            self.say(line);
        }
    }

    /// Mostly keeps to one client, which lets the real side pipeline.
    fn choose_speaker(&mut self) {
        if self.chance(2 + self.blocking / 5) {
            self.speaker = self.random.usize(..self.clients.len());
        }
        // Redis has no set order for the held commands of clients that are released together.
        let others_hold = (self.clients.iter().enumerate())
            .any(|(index, client)| index != self.speaker && client.unanswered > 1);
        if self.clients[self.speaker].unanswered > 0 && (others_hold || self.chance(85)) {
            match self.clients.iter().position(|client| client.unanswered == 0) {
                Some(free) => self.speaker = free,
                None => self.disconnect(),
            }
        }
    }

    fn advance(&mut self) {
        let to_deadline =
            self.server.next_deadline().map(|at| at.saturating_sub(self.server.now()));
        let ms = match to_deadline {
            Some(ms) if ms < 100_000 && self.chance(50) => {
                (ms + self.random.u64(..3)).saturating_sub(1)
            }
            _ => {
                *self.pick(&[0, 1, 1, 1, 2, 5, 10, 10, 50, 100, 499, 500, 999, 1000, 5000, 100_000])
            }
        };
        self.play(Input::Advance(engine::punctual_part(&self.server, ms)));
    }

    fn disconnect(&mut self) {
        let client = &mut self.clients[self.speaker];
        (client.unanswered, client.in_transaction) = (0, false);
        let name = client.name.clone();
        self.play(Input::Disconnect(name));
    }

    /// Sometimes damages a command, or changes its case.
    fn spoil(&mut self, Line(mut words): Line) -> Line {
        // A damaged CONFIG could name one of the real server's other settings.
        while !is(&words, 0, "CONFIG") && self.chance(self.malformed) {
            let (at, other) =
                (self.random.usize(1..=words.len()), self.random.usize(..words.len()));
            match self.random.u32(..7) {
                0 => words.truncate(at),
                1 if at < words.len() => drop(words.remove(at)),
                2 if at < words.len() && other > 0 => words.swap(at, other),
                3 if at < words.len() => words[at] = self.junk(),
                4 if other > 0 => words.insert(at, words[other].clone()),
                5 if other > 0 => {
                    let pair = words[other..words.len().min(other + 2)].to_vec();
                    words.splice(at..at, pair);
                }
                _ => words.insert(at, self.junk()),
            }
        }
        if self.chance(3) {
            words.iter_mut().for_each(|word| word.make_ascii_lowercase());
        }
        Line(words)
    }

    fn say(&mut self, Line(words): Line) {
        // Lowering a small stream-node-max-bytes can corrupt Redis's memory, so it is set only once.
        let sizes_nodes = is(&words, 1, "SET")
            && (2..words.len()).any(|at| is(&words, at, "stream-node-max-bytes"));
        // A key that is set with a past expiry counts in DBSIZE until the server notices.
        let has_fixed_expiry = |words: &[Word]| {
            (3..words.len()).any(|at| is(words, at, "EXAT") || is(words, at, "PXAT"))
        };
        if has_no_one_answer(&words)
            || is(&words, 0, "DBSIZE") && self.script.commands().any(has_fixed_expiry)
            || sizes_nodes && std::mem::replace(&mut self.nodes_sized, true)
        {
            return;
        }
        let client = &mut self.clients[self.speaker];
        // A held QUIT would leave the commands behind it unanswered.
        if client.unanswered > 0 && is(&words, 0, "QUIT") {
            return;
        }
        client.unanswered += 1;
        let ends = ["EXEC", "DISCARD", "QUIT"].iter().any(|name| is(&words, 0, name));
        client.in_transaction = is(&words, 0, "MULTI") || client.in_transaction && !ends;
        let client = client.name.clone();
        self.play(Input::Command { client, words });
    }

    fn play(&mut self, input: Input) {
        self.script.inputs.push(input.clone());
        for answer in engine::answers(&input, &engine::apply(&mut self.server, &input)) {
            if let Some(client) = self.clients.iter_mut().find(|it| it.name == answer.client) {
                client.unanswered = client.unanswered.saturating_sub(1);
            }
        }
    }

    /// Looks at the state without touching it.
    fn peek(&self, line: Line) -> Wire {
        engine::peek(&self.server, &line.0)
    }
}

/// Whether the real server's answer is a matter of chance.
pub(crate) fn has_no_one_answer(words: &[Word]) -> bool {
    let number = |word: &Word| str::from_utf8(word).ok()?.parse::<i64>().ok();
    let counts = (1..words.len()).filter(|at| is(words, at - 1, "COUNT"));
    let mut counts = counts.filter_map(|at| number(&words[at]));
    if is(words, 0, "XAUTOCLAIM") {
        // It reserves memory for COUNT IDs, so whether a huge one works is up to the machine.
        counts.any(|count| (10_000_000..=i64::MAX / 16).contains(&count))
    } else if is(words, 0, "SCAN") {
        // Part of a scan follows the hash table, and a huge COUNT overflows in the server.
        let resumes = words
            .get(1)
            .is_some_and(|cursor| !cursor.iter().any(u8::is_ascii_alphabetic) && cursor != b"0");
        resumes || counts.any(|count| count > 0 && !(1000..1 << 40).contains(&count))
    } else {
        false
    }
}
