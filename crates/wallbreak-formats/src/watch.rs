//! A file whose reading is reported, and can be cancelled.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

/// No read takes more bytes, so that reports come often.
const LONGEST_READ: usize = 1 << 22;

#[derive(Clone, Default)]
pub(crate) struct Watch {
    pub progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
    pub cancel: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Watch {
    pub fn over(&self, file: File, len: u64) -> Watched {
        Watched { file, len, done: 0, watch: self.clone() }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}

// `ReadOptions` is unwind safe in its public interface. A panic in either function leaves nothing half changed.
impl std::panic::UnwindSafe for Watch {}
impl std::panic::RefUnwindSafe for Watch {}

pub(crate) struct Watched {
    file: File,
    len: u64,
    done: u64,
    watch: Watch,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.watch.cancel.as_ref().is_some_and(|cancelled| cancelled()) {
            return Err(io::Error::other("the reading was cancelled"));
        }
        let most = buffer.len().min(LONGEST_READ);
        let len = self.file.read(&mut buffer[..most])?;
        self.done += len as u64;
        self.watch.progress.as_ref().inspect(|report| report((self.done as f64 / self.len as f64).min(1.0)));
        Ok(len)
    }
}

impl Seek for Watched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
