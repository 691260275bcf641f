//! The Redis protocol in front of a playground, so that real client libraries can use it.
//!
//! Nothing here does I/O or reads a clock. The caller gives a [`SocketServer`] the bytes that its
//! sockets receive, and writes out the bytes that it gets back.
//!
//! ```
//! use pelscope::Playground;
//! use pelscope::socket::{Options, SocketServer};
//!
//! let mut playground = Playground::default();
//! let mut server = SocketServer::new(&playground, Options::default());
//! let connection = server.open();
//! server.receive(&mut playground, connection, b"*1\r\n$4\r\nPING\r\n", 0);
//! assert_eq!(server.take_outputs()[0].bytes, b"+PONG\r\n");
//! ```

mod connections;
pub mod crash;
mod naming;
mod own_command;
mod recorder;
mod requests;
mod server;

pub use connections::{Next, Output};
pub use requests::{BadRequest, REQUEST_BYTES, Requests};
pub use server::{Options, SocketServer};
