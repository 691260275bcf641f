//! One socket to the real server.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use crate::wire::{Wire, put_command, reply_length};

/// Only a hung server takes this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Connection {
    socket: UnixStream,
    received: Vec<u8>,
    /// How much of `received` has been handed out.
    taken: usize,
}

impl Connection {
    pub fn open(path: &Path) -> io::Result<Self> {
        let socket = UnixStream::connect(path)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        Ok(Self { socket, received: Vec::new(), taken: 0 })
    }

    /// Sends the commands in one write.
    pub fn send<W: AsRef<[u8]>>(&mut self, commands: &[&[W]]) -> io::Result<()> {
        let mut bytes = Vec::new();
        commands.iter().for_each(|words| put_command(words, &mut bytes));
        self.socket.write_all(&bytes)
    }

    /// Waits for the next reply.
    pub fn reply(&mut self) -> io::Result<Vec<u8>> {
        loop {
            let unread = &self.received[self.taken..];
            if let Some(length) = reply_length(unread) {
                self.taken += length;
                return Ok(unread[..length].to_vec());
            }
            self.received.drain(..std::mem::take(&mut self.taken));
            let mut chunk = [0; 16 * 1024];
            match self.socket.read(&mut chunk)? {
                0 => return Err(ErrorKind::UnexpectedEof.into()),
                length => self.received.extend_from_slice(&chunk[..length]),
            }
        }
    }

    /// The next reply, if it is already here.
    pub fn arrived(&mut self) -> io::Result<Option<Vec<u8>>> {
        self.socket.set_nonblocking(true)?;
        let reply = self.reply();
        self.socket.set_nonblocking(false)?;
        match reply {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            reply => reply.map(Some),
        }
    }

    /// Runs the harness's own commands, none of which may fail, and returns the last reply.
    pub fn call(&mut self, lines: &[impl AsRef<str>]) -> io::Result<Wire> {
        let commands: Vec<Vec<_>> =
            lines.iter().map(|line| line.as_ref().split(' ').collect()).collect();
        self.send(&commands.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        let mut last = Wire::Nest(b'*', Vec::new());
        for line in lines {
            last = Wire::parse(&self.reply()?);
            if last.is_error() {
                return Err(io::Error::other(format!("{}: {last}", line.as_ref())));
            }
        }
        Ok(last)
    }
}
