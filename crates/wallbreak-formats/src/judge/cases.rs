//! Reads an input's headers, and its cases one by one.

use std::io::Read;

use wallbreak::Shape;

use super::case::Case;
use super::map;
use super::problem::{Header, Problem};
use super::source::{Next, Source};
use crate::error::{Place, ReadError};
use crate::shared::shaped;

impl Problem {
    /// Reads an input's cases one by one: any number for 9376 and 6593, and one for the others. It stops after an
    /// error, and anything after the last case is one. The reader needs no buffer of its own.
    ///
    /// Line ends of any kind, a byte-order mark, UTF-16, blank lines and spaces change nothing.
    pub fn read(self, reader: impl Read) -> impl Iterator<Item = Result<Case, ReadError>> {
        let mut input = Some(Input::open(self, reader));
        std::iter::from_fn(move || {
            let next = input.take()?.and_then(|mut open| {
                let case = open.next_case()?;
                input = Some(Ok(open));
                Ok(case)
            });
            next.transpose()
        })
    }
}

struct Input<R> {
    problem: Problem,
    source: Source<R>,
    cases: u64,
    done: u64,
}

impl<R: Read> Input<R> {
    fn open(problem: Problem, reader: R) -> Result<Self, ReadError> {
        let mut input = Self { problem, source: Source::new(reader)?, cases: 1, done: 0 };
        if problem == Problem::Jailbreak {
            input.cases = input.numbers(&["T"])?[0].0;
            input.check_end()?;
        } else if problem == Problem::Building {
            input.cases = u64::MAX;
        }
        Ok(input)
    }

    fn next_case(&mut self) -> Result<Option<Case>, ReadError> {
        if self.done == self.cases {
            return Ok(None);
        }
        if self.problem == Problem::Jailbreak && self.source.skip_blank_lines()?.is_none() {
            let cause =
                format!("the file ends after {} of the {} cases that it promises", self.done, self.cases);
            return Err(self.source.error(cause));
        } else if self.problem == Problem::Building && self.source.skip_blank_lines()?.is_none() {
            return Err(self.source.error("the file ends before its last line, which is `0 0 0`"));
        }
        let header = self.problem.header();
        let names: Vec<_> = header.iter().map(|&(name, _)| name).collect();
        let (numbers, mut size, mut breaks) = (self.numbers(&names)?, [1; 3], 0);
        if self.problem == Problem::Building && numbers.iter().all(|&(number, _)| number == 0) {
            self.cases = self.done;
            return self.check_end().map(|()| None);
        }
        for (&(name, meaning), &(number, place)) in header.iter().zip(&numbers) {
            match (meaning, u32::try_from(number)) {
                (Header::Breaks, _) => breaks = number,
                (_, Ok(side @ 1..)) => size[meaning as usize] = side as usize,
                (_, Ok(0)) => {
                    return Err(ReadError::at(place, format!("{name} is 0, but a map needs a cell")));
                }
                (_, Err(_)) => return Err(ReadError::at(place, format!("{name} is too large for any map"))),
            }
        }
        let [layers, rows, cols] = size;
        let shape = match header[0].1 {
            Header::Layers => {
                Shape::volume(size).map_err(|error| ReadError::at(numbers[0].1, error.to_string()))?
            }
            _ => Shape::flat(rows, cols),
        };
        let (grid, marks) = map::read(&mut self.source, self.problem, [layers * rows, cols])?;
        let grid = shaped(grid, shape)?;
        self.done += 1;
        self.check_end()?;
        Ok(Some(Case { problem: self.problem, grid, marks, breaks }))
    }

    /// Reads a line of whole numbers. They must share the line, or a map's first row could pass for one.
    fn numbers(&mut self, names: &[&str]) -> Result<Vec<(u64, Place)>, ReadError> {
        let source = &mut self.source;
        source.skip_blank_lines()?;
        let mut numbers = Vec::new();
        loop {
            let fault = match (source.peek()?, names.get(numbers.len())) {
                (Next::Symbol(b'0'..=b'9'), Some(_)) => {
                    let place = source.place();
                    numbers.push((source.digits()?, place));
                    continue;
                }
                (Next::Symbol(_), Some(name)) => {
                    format!("{name} must be a whole number from 0 up, but here is {}", source.quoted_symbol())
                }
                (Next::Symbol(_), None) => format!("the line goes on with {}", source.quoted_symbol()),
                (Next::EndOfLine, Some(name)) => format!("the line ends before {name}"),
                (Next::EndOfFile, Some(name)) => format!("the file ends before {name}"),
                (_, None) => return Ok(numbers),
            };
            return Err(source.error(format!(
                "{fault}; this line of {} is `{}`",
                self.problem,
                names.join(" ")
            )));
        }
    }

    fn check_end(&mut self) -> Result<(), ReadError> {
        if self.done < self.cases || self.source.skip_blank_lines()?.is_none() {
            return Ok(());
        }
        Err(self.source.error("the file goes on past all that its headers promise"))
    }
}
