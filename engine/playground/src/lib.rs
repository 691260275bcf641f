//! A playground for Redis Streams.
