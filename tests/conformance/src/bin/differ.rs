//! Compares the engine with a real Redis on generated commands.

use std::process::ExitCode;

use pelscope_conformance::live::{Search, search};

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    let (seed, commands, most) = match numbers.as_deref() {
        Ok(&[seed, commands]) => (seed, commands, 10),
        Ok(&[seed, commands, most]) => (seed, commands, most as usize),
        _ => {
            eprintln!("usage: differ SEED COMMANDS [MOST-DIFFERENCES]");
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
    let compared = search(&Search { seed, commands, most_differences: most }, |script| {
        found += 1;
        println!("{script}");
    });
    println!("# {compared} commands compared, {found} distinct differences");
    if found == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
