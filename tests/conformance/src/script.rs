//! A script as a list of inputs, and the replies that they get.

use std::fmt::{self, Display, Formatter};

use pelscope::script::{self, Line, StoredLine};
use pelscope_redis::{Release, Server, Words, cli};

pub use pelscope::script::DEFAULT_START as START;

pub type Word = Vec<u8>;

pub fn first_client() -> Word {
    script::DEFAULT_CLIENT.into()
}

/// Whether the word at `index` is `keyword`, which Redis reads up to a NUL and in any case.
pub fn is(words: &[Word], index: usize, keyword: &str) -> bool {
    let word = words.get(index).and_then(|word| word.split(|&byte| byte == 0).next());
    word.is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes()))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Command { client: Word, words: Vec<Word> },
    Advance(u64),
    Disconnect(Word),
}

impl Input {
    /// The client that sends it, if it is a command.
    pub fn client(&self) -> Option<&Word> {
        match self {
            Self::Command { client, .. } => Some(client),
            _ => None,
        }
    }
}

/// One reply on one client's connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub client: Word,
    pub wire: Vec<u8>,
}

impl Answer {
    /// Stands for a crash, and equals no real answer.
    pub(crate) fn failure(cause: &str) -> Self {
        let wire = format!("-FAILED {}\r\n", cause.replace(['\r', '\n'], " ")).into();
        Self { client: "the harness".into(), wire }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// The server that is to answer it, which a `:server` line names.
    pub release: Release,
    pub start: u64,
    pub inputs: Vec<Input>,
}

impl Default for Script {
    fn default() -> Self {
        Self { release: Release::default(), start: START, inputs: Vec::new() }
    }
}

impl Script {
    /// The engine before the first input.
    pub fn empty_server(&self) -> Server {
        Server::of_release(self.release, self.start)
    }
    /// Reads a script or a stored history, and panics at a line that is neither.
    pub fn parse(text: &str) -> Self {
        Self::parse_with_lines(text).0
    }

    /// Also gives each input's line number.
    pub(crate) fn parse_with_lines(text: &str) -> (Self, Vec<usize>) {
        let (mut script, mut numbers) = (Self::default(), Vec::new());
        let (mut client, mut words) = (first_client(), Words::default());
        for (number, line) in (1..).zip(text.lines()) {
            match script::read_line(line.as_bytes(), &mut words) {
                Ok(Line::Command) => script.inputs.push(Input::Command {
                    client: client.clone(),
                    words: words.iter().map(Word::from).collect(),
                }),
                Ok(Line::Advance(ms)) => script.inputs.push(Input::Advance(ms)),
                Ok(Line::Disconnect(name)) => script.inputs.push(Input::Disconnect(name.to_vec())),
                Ok(Line::Client(name)) => client = name.to_vec(),
                Ok(Line::Stored(StoredLine::Start(time))) => script.start = time,
                Ok(Line::Stored(StoredLine::Server(release))) => script.release = release,
                Ok(_) => {}
                Err(error) => panic!("{error:?} in line {number}: {line}"),
            }
            numbers.resize(script.inputs.len(), number);
        }
        (script, numbers)
    }

    pub fn commands(&self) -> impl Iterator<Item = &[Word]> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Command { words, .. } => Some(words.as_slice()),
            _ => None,
        })
    }

    /// Masks the allowed differences, and puts each step's replies in order of client, since
    /// separate sockets have no order between them.
    pub fn comparable(&self, mut steps: Vec<Vec<Answer>>) -> Vec<Vec<Answer>> {
        crate::mask::mask(&self.inputs, &mut steps);
        for (input, answers) in self.inputs.iter().zip(&mut steps) {
            answers.sort_by_key(|it| (input.client() != Some(&it.client), it.client.clone()));
        }
        steps
    }
}

impl Display for Input {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Command { words, .. } => script::command_line(words.iter().map(Vec::as_slice)),
            Self::Advance(ms) => script::advance_line(*ms),
            Self::Disconnect(client) => format!(":disconnect {}", cli::quote_if_needed(client)),
        })
    }
}

impl Display for Script {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.release != Release::default() {
            writeln!(out, ":server {}", self.release.name())?;
        }
        let mut current = &first_client();
        for input in &self.inputs {
            if let Some(client) = input.client().filter(|client| *client != current) {
                writeln!(out, ":client {}", cli::quote_if_needed(client))?;
                current = client;
            }
            writeln!(out, "{input}")?;
        }
        Ok(())
    }
}
