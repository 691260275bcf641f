//! Real Redis gives the replies that every transcript records. `RECORD=1` writes them instead.

use std::{env, fs};

use pelscope_conformance::live::Redis;
use pelscope_conformance::transcript::{assert_same, rewrite};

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
