//! A seeded workload that drives the engine with ordinary commands.
