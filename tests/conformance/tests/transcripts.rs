//! The engine gives the replies and events that every transcript records.

macro_rules! replay {
    ($name:ident, $path:literal) => {
        #[test]
        fn $name() {
            pelscope_conformance::transcript::check($path, include_str!($path));
        }
    };
}

pelscope_conformance::each_transcript!(replay);
