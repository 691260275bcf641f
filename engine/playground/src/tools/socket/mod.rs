//! The Redis protocol, for real clients.
