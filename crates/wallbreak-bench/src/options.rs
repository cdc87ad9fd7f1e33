//! The command line that the benchmarks share.

use std::path::PathBuf;

use crate::{Kind, Map, Result};

const USAGE: &str =
    "options: [--maps DIR] [--map PART_OF_NAME]... [--job PART_OF_NAME]... [--python PATH] [--quick]";

/// What to measure.
#[derive(Debug, Default)]
pub struct Options {
    folder: Option<PathBuf>,
    maps: Vec<String>,
    jobs: Vec<String>,
    /// `--python`: an interpreter that has the Python peers. Without one, they are left out.
    pub python: Option<PathBuf>,
    /// `--quick`: few questions and few runs, for a rough figure.
    pub quick: bool,
}

impl Options {
    /// Reads the process's arguments.
    pub fn from_args() -> Result<Self> {
        let (mut options, mut args) = (Self::default(), std::env::args().skip(1));
        while let Some(arg) = args.next() {
            let mut value = || args.next().ok_or_else(|| format!("{arg} needs a value; {USAGE}"));
            match arg.as_str() {
                "--maps" => options.folder = Some(value()?.into()),
                "--map" => options.maps.push(value()?),
                "--job" => options.jobs.push(value()?),
                "--python" => options.python = Some(value()?.into()),
                "--quick" => options.quick = true,
                _ => return Err(format!("unknown option {arg}; {USAGE}").into()),
            }
        }
        Ok(options)
    }

    /// The Moving AI maps in the folder of `--maps`, or else a generated one of each kind; of those, the ones
    /// that `--map` picks.
    pub fn maps(&self) -> Result<Vec<Map>> {
        let mut maps = match &self.folder {
            Some(folder) => Map::load_folder(folder)?,
            None => Kind::ALL.iter().map(|kind| kind.generate(kind.usual_side(), 1)).collect(),
        };
        maps.retain(|map| picks(&self.maps, &map.name));
        if maps.is_empty() { Err("there is no such map".into()) } else { Ok(maps) }
    }

    /// Whether `--job` picks this job.
    pub fn wants(&self, job: &str) -> bool {
        picks(&self.jobs, job)
    }
}

fn picks(parts: &[String], name: &str) -> bool {
    parts.is_empty() || parts.iter().any(|part| name.contains(part))
}
