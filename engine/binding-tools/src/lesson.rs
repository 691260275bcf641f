//! Binds `pelscope::lesson`.
