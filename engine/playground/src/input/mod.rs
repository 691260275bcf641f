//! Reading what people type and paste, and running it.

pub mod paste;
