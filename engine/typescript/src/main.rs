//! Prints the TypeScript form of the types that cross the wasm boundary.

use std::collections::BTreeMap;

use pelscope::{assist, lesson, paste, redis, simulation, view};
use ts_rs::{TS, TypeVisitor};

/// Each named type that has been reached, with its declaration.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.0.contains_key(&T::ident()) {
            let docs = T::docs().unwrap_or_default();
            self.0.insert(T::ident(), format!("{docs}export {}\n", T::decl()));
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let mut all = Declarations::default();
    all.visit::<redis::Event>();
    all.visit::<pelscope::ReplyTree>();
    all.visit::<assist::Assistance>();
    all.visit::<paste::PasteReport>();
    all.visit::<pelscope::comparison::ColumnView>();
    all.visit::<pelscope::comparison::Input>();
    all.visit::<view::Overview>();
    all.visit::<view::KeyView>();
    all.visit::<view::StreamView>();
    all.visit::<view::EntryRow>();
    all.visit::<view::PendingRow>();
    all.visit::<view::ConsumerRow>();
    all.visit::<view::Transitions>();
    all.visit::<view::Scene>();
    all.visit::<view::PendingQuery>();
    all.visit::<view::PendingMatches>();
    all.visit::<view::Life>();
    all.visit::<view::LogEntry>();
    all.visit::<pelscope::rebuild::Loaded>();
    all.visit::<pelscope::diagnosis::Diagnosis>();
    all.visit::<pelscope::diagnosis::Repair>();
    all.visit::<lesson::LessonFile>();
    all.visit::<lesson::LessonText>();
    all.visit::<lesson::Verdict>();
    all.visit::<simulation::Settings>();
    all.visit::<simulation::Moment>();
    all.visit::<simulation::Report>();
    all.visit::<simulation::Refusal>();
    all.visit::<pelscope::socket::crash::CrashReport>();
    all.0.values().for_each(|declaration| println!("{declaration}"));
}
