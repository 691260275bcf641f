//! Commands about the connection and the server.

use super::{Generator, Line, Maker};

const NAMES: &[&str] = &["n", "worker-1", "", "é", "a b", "a\0 b"];

pub(super) const MAKERS: &[Maker] = &[
    (1, |it| Line::of("PING").then(it.flag(40, "hello"))),
    (1, |it| Line::of("ECHO").word(it.junk())),
    (1, |_| Line::of("TIME")),
    (1, |it| Line::of("SELECT").word(it.count(0..2))),
    (1, |_| Line::of("QUIT")),
    (6, |_| Line::of("MULTI")),
    (1, |it| {
        let lines = ["EXEC", "DISCARD", "XNOSUCH a b", "XNOSUCH", "XINFO", "CONFIG", "CLIENT"];
        Line::of(it.pick::<&str>(&lines))
    }),
    (3, |it| Line::of("HELLO").then(it.maybe(90, |it| Line(vec![it.count(2..4)])))),
    // Redis leaves a failed AUTH unanswered in a pipeline, so only a transcript has AUTH.
    (1, |it| Line::of("HELLO").word(it.count(2..4)).word("SETNAME").word(it.one_of(NAMES))),
    (3, client),
    (1, |it| Line::of("INFO").keywords(it.pick::<&str>(&["server", "clients cluster", "none"]))),
    (1, |it| Line::of("COMMAND").keywords(it.pick::<&str>(&["COUNT", "INFO XADD", "DOCS GET"]))),
];

fn client(it: &mut Generator) -> Line {
    match it.random.u32(..7) {
        0 | 1 => Line::of("CLIENT SETNAME").word(it.one_of(NAMES)),
        2 | 3 => Line::of("CLIENT GETNAME"),
        4 | 5 => {
            let attribute = it.one_of(&["LIB-NAME", "lib-ver", "LIB"]);
            Line::of("CLIENT SETINFO").word(attribute).word(it.one_of(NAMES))
        }
        _ => Line::of("CLIENT").word(it.one_of(&["ID", "HELP"])),
    }
}
