//! Loading, export, lessons and simulation for JavaScript. Only the full page needs these, so
//! they are a wasm file of their own, and take and give histories as text.

mod lesson;
mod rebuild;
mod simulation;

use pelscope_heap as _;
