//! A throwaway server whose clocks move only when told to.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use pelscope_redis::Release;
use tempfile::TempDir;

use super::connection::{Connection, PATIENCE};

/// At `hz 1` every run of Redis's cron does all of its sweeps, and one is due after this long.
const CRON_PERIOD_MS: u64 = 1001;

/// Where `scripts/with servers` puts the server of a release.
pub fn server_program(release: Release) -> PathBuf {
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let cache = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let (product, version) = (release.product(), release.version());
    cache.unwrap_or_default().join(format!("pelscope/{product}-{version}/bin/{product}-server"))
}

pub(super) struct Process {
    pub release: Release,
    child: Child,
    clock: File,
    monotonic: u64,
    folder: TempDir,
}

impl Process {
    pub fn start(release: Release) -> io::Result<(Self, Connection)> {
        let folder = tempfile::Builder::new().prefix("pelscope").tempdir()?;
        let clock = File::create(folder.path().join("clock"))?;
        write_clocks(&clock, crate::START, 1, 0)?;
        let log = File::create(folder.path().join("log"))?;
        let child = Command::new(server_program(release))
            .args(["--port", "0", "--unixsocket", "socket", "--save", "", "--hz", "1"])
            .args(["--dynamic-hz", "no", "--jemalloc-bg-thread", "no", "--databases", "1"])
            .args(["--enable-debug-command", "yes", "--crash-memcheck-enabled", "no"])
            .current_dir(&folder)
            .env("LD_PRELOAD", concat!(env!("OUT_DIR"), "/clock.so"))
            .env("PELSCOPE_CLOCK", "clock")
            .stdin(Stdio::null())
            .stderr(log.try_clone()?)
            .stdout(log)
            .spawn()?;
        let mut process = Self { release, child, clock, monotonic: 1, folder };
        let mut control = process.wait_until_listening()?;
        let about = control.call(&["INFO server"])?;
        let about = String::from_utf8_lossy(about.bytes());
        let version = format!("{}_version:{}\r", release.product(), release.version());
        for needed in [&version, "monotonic_clock:POSIX", "server_time_usec:1710"] {
            if !about.contains(needed) {
                return Err(io::Error::other(format!("INFO lacks {needed:?}:\n{about}")));
            }
        }
        Ok((process, control))
    }

    fn wait_until_listening(&mut self) -> io::Result<Connection> {
        let started = Instant::now();
        while self.child.try_wait()?.is_none() && started.elapsed() < PATIENCE {
            match Connection::open(&self.socket()) {
                Ok(connection) => return Ok(connection),
                Err(_) => std::thread::sleep(Duration::from_millis(5)),
            }
        }
        Err(io::Error::other(self.log()))
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.path().join("socket")
    }

    pub fn log(&self) -> String {
        let log = std::fs::read(self.folder.path().join("log")).unwrap_or_default();
        String::from_utf8_lossy(&log).into_owned()
    }

    /// Sets the time and makes the cron due; it runs in the next turn of the event loop.
    pub fn tick_at(&mut self, now: u64) -> io::Result<()> {
        // Two writes, so that the cron is never due at the old time.
        write_clocks(&self.clock, now, self.monotonic, now)?;
        self.monotonic += CRON_PERIOD_MS;
        write_clocks(&self.clock, now, self.monotonic, now)
    }

    /// Shows the next turn of the event loop `now + 1`, until a DEBUG SLEEP puts it back to `now`.
    pub fn glimpse_after(&mut self, now: u64) -> io::Result<()> {
        write_clocks(&self.clock, now + 1, self.monotonic, now)
    }
}

fn write_clocks(file: &File, wall: u64, monotonic: u64, after_sleep: u64) -> io::Result<()> {
    file.write_all_at([wall, monotonic, after_sleep].map(u64::to_ne_bytes).as_flattened(), 0)
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
