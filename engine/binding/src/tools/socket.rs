//! Binds `pelscope::socket`.
