//! Binds `pelscope::rebuild`.
