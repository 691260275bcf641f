//! The engine's side of a comparison.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pelscope_redis::{Bytes, Event, Outcome, Server};

use crate::{Answer, Input, Script, Wire, Word};

/// A timer that fires every millisecond would otherwise stop the real server as often.
const MOST_STOPS: usize = 200;

/// What the engine did with each input of a script.
#[derive(Default)]
pub struct Run {
    pub answers: Vec<Vec<Answer>>,
    pub events: Vec<Vec<Event>>,
    /// The times at which a waiting client's timer fired.
    pub stops: Vec<Vec<u64>>,
}

impl Run {
    /// A panic becomes the last answer.
    pub fn of(script: &Script) -> Self {
        let (mut run, mut server) = (Self::default(), script.empty_server());
        let ended = catch_unwind(AssertUnwindSafe(|| {
            for input in &script.inputs {
                run.stops.push(stops(&server, input));
                let outcome = apply(&mut server, input);
                run.answers.push(answers(input, &outcome));
                run.events.push(outcome.events);
            }
        }));
        if let Err(panic) = ended {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            run.answers.push(vec![Answer::failure(&format!("panic: {cause}"))]);
            run.events.push(Vec::new());
        }
        run
    }
}

pub fn final_state(script: &Script) -> Server {
    let mut server = script.empty_server();
    script.inputs.iter().for_each(|input| drop(apply(&mut server, input)));
    server
}

/// As much of a clock move as the real server can be made to take with its timers on time.
pub fn punctual_part(server: &Server, ms: u64) -> u64 {
    stops(server, &Input::Advance(ms)).get(MOST_STOPS - 1).map_or(ms, |last| last - server.now())
}

fn stops(server: &Server, input: &Input) -> Vec<u64> {
    let Input::Advance(ms) = input else {
        return Vec::new();
    };
    let (target, mut server) = (server.now().saturating_add(*ms), server.clone());
    let next = || {
        let stop = server.next_deadline().filter(|&stop| stop <= target)?;
        server.advance(stop.saturating_sub(server.now()));
        Some(stop)
    };
    std::iter::from_fn(next).take(MOST_STOPS).collect()
}

fn execute(server: &mut Server, client: &[u8], words: &[Word]) -> Outcome {
    let words: Vec<&[u8]> = words.iter().map(Vec::as_slice).collect();
    server.execute(&Bytes::from(client), &words)
}

pub fn apply(server: &mut Server, input: &Input) -> Outcome {
    match input {
        Input::Command { client, words } => execute(server, client, words),
        Input::Advance(ms) => server.advance(*ms),
        Input::Disconnect(client) => server.disconnect(&client.as_slice().into()),
    }
}

/// Every reply that an input caused: its own, then those of the clients it woke.
pub fn answers(input: &Input, outcome: &Outcome) -> Vec<Answer> {
    let own = input.client().zip(outcome.reply.as_ref()).map(|(client, reply)| Answer {
        client: client.clone(),
        wire: reply.encode(outcome.protocol),
    });
    let woken = outcome.woken.iter().map(|woken| Answer {
        client: woken.client.to_vec(),
        wire: woken.reply.encode(woken.protocol),
    });
    own.into_iter().chain(woken).collect()
}

/// The RESP2 reply to a command that is run on a copy of the server.
pub fn peek(server: &Server, words: &[Word]) -> Wire {
    let outcome = execute(&mut server.clone(), b"peek", words);
    Wire::parse(&outcome.reply.expect("a look does not block").encode(outcome.protocol))
}
