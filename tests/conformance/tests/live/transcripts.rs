//! The real server gives the replies that every transcript records. `RECORD=1` writes them instead.

use std::{env, fs};

use pelscope_conformance::live::Redis;
use pelscope_conformance::transcript::{assert_same, rewrite, script_of};
use pelscope_redis::Release;

fn replay(path: &str) {
    let recorded = fs::read_to_string(path).unwrap();
    let replayed =
        rewrite(&recorded, |script, run| Redis::of(script.release).play(script, &run.stops));
    if env::var("RECORD").is_ok_and(|value| value == "1") && replayed != recorded {
        fs::write(path, replayed).unwrap();
    } else {
        assert_same(path, &recorded, &replayed);
    }
}

macro_rules! replay {
    ($name:ident, $path:literal) => {
        #[test]
        fn $name() {
            replay($path);
        }
    };
}

pelscope_conformance::each_transcript!(replay);

#[test]
fn the_engine_answers_every_transcript_as_each_server_does() {
    let mut scripts = Vec::new();
    macro_rules! add {
        ($name:ident, $path:literal) => {
            scripts.push(($path, script_of(include_str!($path))))
        };
    }
    pelscope_conformance::each_transcript!(add);

    let mut found = Vec::new();
    for mut redis in Release::ALL.map(Redis::of) {
        for (path, script) in &mut scripts {
            script.release = redis.release();
            let title = redis.release().title();
            found.extend(redis.compare(script).map(|it| format!("# {title}, {path}\n{it}")));
        }
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}
