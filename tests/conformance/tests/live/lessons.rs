//! Every script of every lesson, on the engine and on real Redis.

use std::fs;

use pelscope::lesson::LessonFile;
use pelscope_conformance::Script;
use pelscope_conformance::live::Redis;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../engine/playground/lessons");

#[test]
fn real_redis_agrees_with_every_lesson() {
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let read = |path| LessonFile::read(&fs::read_to_string(path).unwrap()).unwrap();
    let lessons: Vec<_> = paths.filter(|path| path.is_file()).map(read).collect();
    assert!(lessons.len() >= 12);

    let mut redis = Redis::start();
    for lesson in lessons {
        // The goals are judged on this state, so it must agree as well as the replies.
        let state = format!("XINFO STREAM {} FULL COUNT 0", lesson.stream);
        let scripts = [&lesson.solution]
            .into_iter()
            .chain(&lesson.alternatives)
            .chain(lesson.mistakes.iter().map(|mistake| &mistake.script))
            .chain(lesson.predictions.iter().map(|prediction| &prediction.run));
        for script in scripts {
            let text = [lesson.setup.join("\n"), script.join("\n"), state.clone()].join("\n");
            if let Some(difference) = redis.compare(&Script::parse(&text)) {
                panic!("{}: {difference}", lesson.id);
            }
        }
    }
}
