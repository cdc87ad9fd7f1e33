//! The programs of a hunt: the solution, and any generator and reference of the user's own.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use super::excerpt::{ending_of, excerpt};
use super::process::{Allowance, Ending, Runner, shell};
use super::trial::Trial;
use crate::failure::Failure;
use crate::files;

/// A reference is often brute force, so it and a generator get at least this long.
const LEAST_TIME_TO_HELP: Duration = Duration::from_secs(60);

const SCRIPTS: &[&str] = &["py", "js", "mjs", "ts", "rb", "pl", "php", "lua", "sh", "java", "jar", "go"];

pub struct Bench<'a> {
    runner: Runner,
    /// The program's name, and then its arguments.
    solution: &'a [OsString],
    pub allowance: Allowance,
    reference: Option<&'a str>,
}

impl<'a> Bench<'a> {
    pub fn new(
        solution: &'a [OsString],
        allowance: Allowance,
        reference: Option<&'a str>,
    ) -> io::Result<Self> {
        Ok(Self { runner: Runner::new()?, solution, allowance, reference })
    }

    /// Runs the solution. It should print what the reference does, or else what the judge `expects`.
    pub fn trial(&self, input: Vec<u8>, expects: Vec<u8>) -> Result<Trial, Failure> {
        let expected = match self.reference {
            Some(line) => self.help("reference", line, &input)?,
            None => expects,
        };
        let mut command = Command::new(&self.solution[0]);
        command.args(&self.solution[1..]);
        let run =
            self.runner.run(command, &input, self.allowance).map_err(|cause| self.cannot_run(&cause))?;
        match self.missing_script(&run.errors) {
            Some(name) => Err(Failure::new(format_args!("cannot run {name}: there is no such file"))),
            None => Ok(Trial { input, expected, run }),
        }
    }

    /// An interpreter that finds no script fails on every input, which says nothing of the solution.
    fn missing_script(&self, errors: &str) -> Option<&str> {
        let is_script = |word: &&str| SCRIPTS.contains(&&*files::extension(Path::new(word)));
        let script = self.solution[1..].iter().filter_map(|word| word.to_str()).find(is_script)?;
        (errors.contains(script) && !Path::new(script).exists()).then_some(script)
    }

    /// What a generator prints. It gets the seed as its last argument, and on standard input.
    pub fn generate(&self, line: &str, seed: u64) -> Result<Vec<u8>, Failure> {
        let line = format!("{} {seed}", line.trim_end());
        let input = self.help("generator", &line, format!("{seed}\n").as_bytes())?;
        if input.trim_ascii().is_empty() {
            return Err(Failure::new(format_args!(
                "the generator ({line}) printed nothing to standard output"
            )));
        }
        Ok(input)
    }

    /// The output of a program that is trusted, so that its failure is no verdict on the solution.
    fn help(&self, role: &str, line: &str, input: &[u8]) -> Result<Vec<u8>, Failure> {
        let allowance = Allowance { time: self.allowance.time.max(LEAST_TIME_TO_HELP), memory: None };
        let run = self.runner.run(shell(line), input, allowance)?;
        let ending = match run.ending {
            Ending::Exited(status) if status.success() => return Ok(run.output),
            Ending::Exited(status) => format!("failed ({status})"),
            Ending::TimedOut => format!("was still running after {} s", allowance.time.as_secs()),
            _ => "printed more than 64 MB".into(),
        };
        let mut message = format!("the {role} ({line}) {ending}");
        if !run.errors.trim().is_empty() {
            message += &format!("\nIts standard error:\n{}", ending_of(&run.errors).trim_end());
        }
        if role == "reference" {
            message += &format!("\nIts input:\n{}", excerpt(input).trim_end());
        }
        Err(Failure::new(message))
    }

    fn cannot_run(&self, cause: &io::Error) -> Failure {
        let name = self.solution[0].to_string_lossy();
        let extension = files::extension(Path::new(&*name));
        let hint = match cause.kind() {
            io::ErrorKind::NotFound if name.contains(' ') && !Path::new(&*name).exists() => {
                "; give the command without quotes".into()
            }
            _ if extension == "py" => format!("; name its interpreter first, as in: python3 {name}"),
            _ if ["c", "cc", "cpp", "java", "kt", "rs"].contains(&&*extension) => {
                "; compile it first, and give the command that runs the result".into()
            }
            io::ErrorKind::NotFound if fs::exists(&*name).unwrap_or(false) && !name.contains('/') => {
                format!("; for the file in this folder, write ./{name}")
            }
            io::ErrorKind::PermissionDenied => "; compile it first, or name its interpreter before it".into(),
            _ => String::new(),
        };
        Failure::new(format_args!("cannot run {name}: {cause}{hint}"))
    }
}
