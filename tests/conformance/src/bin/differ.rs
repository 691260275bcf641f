//! Compares the engine with a real server on generated commands.

use std::process::ExitCode;

use pelscope_conformance::live::{Search, search};
use pelscope_redis::Release;

fn main() -> ExitCode {
    let mut words = std::env::args().skip(1);
    let release = words.next().and_then(|name| Release::from_name(name.as_bytes()));
    let numbers: Result<Vec<u64>, _> = words.map(|word| word.parse()).collect();
    let (release, seed, commands, most) = match (release, numbers.as_deref()) {
        (Some(release), Ok(&[seed, commands])) => (release, seed, commands, 10),
        (Some(release), Ok(&[seed, commands, most])) => (release, seed, commands, most as usize),
        _ => {
            eprintln!("usage: differ SERVER SEED COMMANDS [MOST-DIFFERENCES]");
            return ExitCode::from(2);
        }
    };
    // A panic in the engine is reported as a difference; shrinking would print it many times over.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if panic.location().is_none_or(|place| place.file().contains("conformance")) {
            usual(panic);
        }
    }));
    let mut found = 0;
    let compared = search(&Search { release, seed, commands, most_differences: most }, |script| {
        found += 1;
        println!("{script}");
    });
    println!("# {compared} commands compared, {found} distinct differences");
    if found == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
