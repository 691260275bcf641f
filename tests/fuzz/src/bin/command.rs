//! Lines as they are typed into the console or given to `run()`.
#![no_main]

use pelscope::Playground;
use pelscope::assist::assist;
use pelscope::script::Action;
use pelscope_fuzz::{check_history, client};

const SET_UP: [&str; 4] = [
    "XADD s 1-0 f v",
    "XADD s 2-0 f v",
    "XGROUP CREATE s g 0",
    "XREADGROUP GROUP g c COUNT 1 STREAMS s >",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut playground = Playground::default();
    for line in SET_UP.into_iter().chain(text.lines()) {
        playground.run(&client(), line).unwrap();
    }
    assist(playground.server(), text.lines().last().unwrap_or_default());
    check_history(&mut playground);

    // A command that the page shows or suggests means the same when it is typed again.
    let step = playground.last_step().unwrap();
    if let action @ Action::Command { words, .. } = step.action()
        && words.clone().next().and_then(pelscope::redis::commands::find).is_some()
    {
        let mut typed = Playground::default();
        typed.run_script(&action.line(), &client()).unwrap();
        assert_eq!(typed.last_step().unwrap().action(), action);
    }
});
