//! Loading, export, lessons and simulation for JavaScript.
