//! Binds `pelscope::simulation`.
