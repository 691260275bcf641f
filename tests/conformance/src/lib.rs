//! Compares the engine with a real Redis 8.8.0.
