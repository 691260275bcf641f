//! Lessons, and the judging of their goals.
