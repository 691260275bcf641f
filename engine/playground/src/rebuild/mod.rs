//! Loads a real stream, and exports a state for a real server.
