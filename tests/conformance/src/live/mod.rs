//! A real server on a frozen clock, and the engine's comparison with it.

mod connection;
mod process;
mod search;
mod session;

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use pelscope_redis::Release;
pub use process::server_program;
pub use search::{Search, search};

use crate::engine::Run;
use crate::{Answer, Input, Script, Wire};
use connection::Connection;
use process::Process;
use session::Session;

/// A server of this process's own, on a Unix socket. It is stopped when dropped.
pub struct Redis {
    process: Process,
    control: Connection,
}

/// The first input that the engine and Redis answer differently.
#[derive(Debug)]
pub struct Difference {
    pub index: usize,
    pub input: String,
    pub redis: String,
    pub engine: String,
}

impl Difference {
    /// A crash of Redis also takes the replies to the commands before it in its pipeline.
    fn inputs_needed(&self) -> usize {
        if self.redis.contains("-FAILED") { usize::MAX } else { self.index + 1 }
    }
}

impl Display for Difference {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { index, input, redis, engine } = self;
        // Of two long replies, only the part from just before their difference is worth reading.
        let common = redis.bytes().zip(engine.bytes()).take_while(|(a, b)| a == b).count();
        let from = common.saturating_sub(100);
        let (cut, redis, engine) =
            (if from > 0 { "..." } else { "" }, &redis[from..], &engine[from..]);
        write!(
            out,
            "# step {}: {input}\n#  redis: {cut}{redis}\n# engine: {cut}{engine}",
            index + 1
        )
    }
}

/// Replays a script on the engine and on a new real Redis, and returns where they first differ.
pub fn first_difference(script: &str) -> Option<Difference> {
    let script = Script::parse(script);
    Redis::of(script.release).compare(&script)
}

impl Redis {
    /// The default release.
    pub fn start() -> Self {
        Self::of(Release::default())
    }

    pub fn of(release: Release) -> Self {
        match Process::start(release) {
            Ok((process, control)) => Self { process, control },
            Err(error) => {
                panic!(
                    "cannot start {}, which `scripts/with servers` installs: {error}",
                    release.title()
                )
            }
        }
    }

    pub fn release(&self) -> Release {
        self.process.release
    }

    pub fn socket(&self) -> PathBuf {
        self.process.socket()
    }

    /// Empties the server and plays `script`; its data stays afterwards. Replies are unmasked.
    /// `stops` are the times at which to look for woken clients, as [`Run::stops`] gives them.
    pub fn play(&mut self, script: &Script, stops: &[Vec<u64>]) -> Vec<Vec<Answer>> {
        let mut session = Session::new(&mut self.process, &mut self.control, script.start);
        let ended = session.play(&script.inputs, stops);
        let mut steps = std::mem::take(&mut session.steps);
        drop(session);
        if let Err(error) = ended {
            let log = self.process.log();
            let cause = log.lines().find(|line| line.contains("==>") || line.contains("crashed"));
            steps.push(vec![Answer::failure(&format!("{error} {}", cause.unwrap_or_default()))]);
            *self = Self::of(self.release());
        }
        steps
    }

    /// Sets the clock and runs the sweeps, but helps no waiting client's timer along.
    pub fn set_time(&mut self, now: u64) {
        self.process.tick_at(now).expect("the clock is writable");
        for _turn in 0..2 {
            self.control.call(&["PING"]).expect("Redis answers");
        }
    }

    /// Runs one command on the data that the last script left.
    pub fn ask(&mut self, words: &[impl AsRef<[u8]>]) -> Wire {
        let reply = self.control.send(&[words]).and_then(|()| self.control.reply());
        Wire::parse(&reply.expect("Redis answers"))
    }

    pub fn compare(&mut self, script: &Script) -> Option<Difference> {
        assert_eq!(script.release, self.release(), "the script is for another server");
        let run = Run::of(script);
        let theirs = script.comparable(self.play(script, &run.stops));
        let ours = script.comparable(run.answers);
        let index = theirs.iter().zip(&ours).position(|(theirs, ours)| theirs != ours)?;
        let input = &script.inputs[index];
        Some(Difference {
            index,
            input: input.to_string(),
            redis: describe(input, &theirs[index]),
            engine: describe(input, &ours[index]),
        })
    }
}

fn describe(input: &Input, answers: &[Answer]) -> String {
    crate::transcript::reply_lines(input, answers).join("  |  ")
}
