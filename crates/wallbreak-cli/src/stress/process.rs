//! Runs a solution on one input, as a judge would.
//!
//! Its three streams are files, as some solutions map their input into memory. No pipe can then fill or stay
//! open, so a solution that never reads, or leaves a child behind, holds nothing up.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use family::{Family, Signals};

/// A solution is stopped once it has written this much to a stream.
const MOST_OUTPUT: u64 = 64 << 20;
/// How much of a stream is read: the start of the output, and the end of the errors.
const KEPT_OUTPUT: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

#[derive(Debug)]
pub struct Run {
    pub ending: Ending,
    pub output: String,
    pub errors: String,
    pub time: Duration,
}

pub struct Program<'a> {
    words: &'a [OsString],
    time_limit: Duration,
    signals: Signals,
}

impl<'a> Program<'a> {
    /// `words` are the program's name, and then its arguments.
    pub fn new(words: &'a [OsString], time_limit: Duration) -> io::Result<Self> {
        Ok(Self { words, time_limit, signals: Signals::watch()? })
    }

    pub fn run(&self, input: &str) -> io::Result<Run> {
        let (mut stdin, stdout, stderr) = (scratch_file()?, scratch_file()?, scratch_file()?);
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let (ending, time) = self.signals.defer(|is_signalled| {
            let (mut family, start) = (Family::start(command)?, Instant::now());
            loop {
                let time = start.elapsed();
                if let Some(status) = family.status()? {
                    return io::Result::Ok((Ending::Exited(status), time));
                } else if time > self.time_limit || is_signalled() {
                    return Ok((Ending::TimedOut, time));
                } else if stdout.metadata()?.len().max(stderr.metadata()?.len()) > MOST_OUTPUT {
                    return Ok((Ending::Flooded, time));
                }
                thread::sleep((time / 8).clamp(Duration::from_micros(200), Duration::from_millis(5)));
            }
        })?;
        let last_errors = stderr.metadata()?.len().saturating_sub(KEPT_OUTPUT);
        Ok(Run { ending, output: read_from(stdout, 0)?, errors: read_from(stderr, last_errors)?, time })
    }
}

fn scratch_file() -> io::Result<File> {
    tempfile::tempfile().map_err(|error| io::Error::other(format!("cannot make a temporary file: {error}")))
}

fn read_from(mut file: File, start: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(KEPT_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The solution has a process group of its own, so that a wrapper such as `sh` is stopped with all it started.
#[cfg(unix)]
mod family {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, ExitStatus};
    use std::sync::Arc;
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicBool, AtomicUsize};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::{flag, low_level};

    /// Dropping it stops whatever still runs.
    pub struct Family {
        leader: Child,
        status: Option<ExitStatus>,
    }

    impl Family {
        pub fn start(mut command: Command) -> io::Result<Self> {
            Ok(Self { leader: command.process_group(0).spawn()?, status: None })
        }

        /// How the leader ended, if it has. The rest are then stopped.
        pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if waitid(WaitId::Pid(Pid::from_child(&self.leader)), peek)?.is_some() {
                self.stop()?;
            }
            Ok(self.status)
        }

        /// Until the leader is waited for, no other process can be given the group's number.
        fn stop(&mut self) -> io::Result<()> {
            if self.status.is_none() {
                // The group may be empty already, or the leader may have left it.
                let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
                self.leader.kill()?;
                self.status = Some(self.leader.wait()?);
            }
            Ok(())
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            let _ = self.stop();
        }
    }

    /// Ctrl-C does not reach another process group, so this process must outlive it long enough to pass it on.
    pub struct Signals {
        is_idle: Arc<AtomicBool>,
        caught: Arc<AtomicUsize>,
    }

    impl Signals {
        pub fn watch() -> io::Result<Self> {
            let signals = Self { is_idle: Arc::new(true.into()), caught: Arc::default() };
            for signal in [SIGHUP, SIGINT, SIGTERM] {
                flag::register_usize(signal, signals.caught.clone(), signal as usize)?;
                flag::register_conditional_default(signal, signals.is_idle.clone())?;
            }
            Ok(signals)
        }

        /// Holds back a signal to end until `work`, which can ask whether one came, returns.
        pub fn defer<T>(&self, work: impl FnOnce(&dyn Fn() -> bool) -> T) -> T {
            self.is_idle.store(false, SeqCst);
            let result = work(&|| self.caught.load(SeqCst) != 0);
            self.is_idle.store(true, SeqCst);
            if let signal @ 1.. = self.caught.load(SeqCst) {
                let _ = low_level::emulate_default_handler(signal as i32);
            }
            result
        }
    }
}

/// The solution shares the console, and so gets Ctrl-C by itself.
#[cfg(not(unix))]
mod family {
    use std::io;
    use std::process::{Child, Command, ExitStatus};

    pub struct Family(Child);

    impl Family {
        pub fn start(mut command: Command) -> io::Result<Self> {
            command.spawn().map(Self)
        }

        pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
            self.0.try_wait()
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    pub struct Signals;

    impl Signals {
        pub fn watch() -> io::Result<Self> {
            Ok(Self)
        }

        pub fn defer<T>(&self, work: impl FnOnce(&dyn Fn() -> bool) -> T) -> T {
            work(&|| false)
        }
    }
}
