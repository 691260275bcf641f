//! The playground for JavaScript.
