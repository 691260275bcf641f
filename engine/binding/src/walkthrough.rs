//! Binds `pelscope::walkthrough`.
