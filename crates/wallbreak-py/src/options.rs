//! Keyword arguments, read by the table of options.

use std::fmt::Display;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping, PyString};
use wallbreak::{Error, Grid, SlopeCost};
use wallbreak_formats::Legend;
use wallbreak_formats::option_table::{Ask, FrontEnd, Kind, Options, Parse, rows};
use wallbreak_formats::shared::slope_table;

use crate::cells;
use crate::error::{Failure, Outcome, bad_type, bad_value, must_be};

/// `None` leaves an option at its default. A question needs its grid.
pub fn read(given: &Bound<PyDict>, ask: Ask, grid: Option<&Grid>) -> Outcome<Options> {
    let mut options = Options::default();
    for (key, value) in given {
        let key = key.cast::<PyString>().map_err(PyErr::from)?.to_str()?;
        let Some(row) = rows(ask, FrontEnd::Python).find(|row| row.name == key) else {
            let known: Vec<_> = rows(ask, FrontEnd::Python).map(|row| row.name).collect();
            let known = known.join(", ");
            return Err(bad_type(format!("unexpected keyword argument '{key}'; this call takes {known}")));
        };
        if !value.is_none() {
            Argument { key, value: &value }.set(row.kind, &mut options, grid)?;
        }
    }
    Ok(options)
}

#[derive(Clone, Copy)]
pub struct Argument<'a, 'py> {
    pub key: &'a str,
    pub value: &'a Bound<'py, PyAny>,
}

impl Argument<'_, '_> {
    fn set(self, kind: Kind, options: &mut Options, grid: Option<&Grid>) -> Outcome<()> {
        match kind {
            Kind::Switch(set) => set(options, self.switch()?),
            Kind::Number(set) => set(options, self.number()?),
            Kind::Count(set) => set(options, self.count()?),
            Kind::Pair(_, set) => self.pair().map(|[first, second]| set(options, first, second))?,
            Kind::Sides(set) => {
                let three = || self.numbers().map(|[depth, height, width]| (Some(depth), [height, width]));
                let sides = self.numbers().map(|sides| (None, sides)).or_else(three);
                let (depth, sides) = sides.ok_or_else(|| self.refuse("two numbers, or three in a volume"))?;
                set(options, depth, sides);
            }
            Kind::Limits(_, set) => {
                let limits = self.number().map(|both| [both; 2]).or_else(|_| self.pair());
                limits
                    .map(|[first, second]| set(options, first, second))
                    .map_err(|_| self.refuse("a number, or two"))?
            }
            Kind::SlopeCost(set) => set(options, self.slope_cost()?),
            Kind::Counts(_, set) => self.counts().map(|[first, second]| set(options, first, second))?,
            Kind::Texts(set) => {
                self.texts()?
                    .iter()
                    .try_for_each(|text| set(options, text))
                    .map_err(|refusal| self.blame(refusal))?;
            }
            Kind::Cells(set) => {
                set(options, cells::many(self.value, self.key, grid.expect("only questions take cells"))?)
            }
            Kind::Choice(_, set) | Kind::Text(set) => self.parse(set, options)?,
            Kind::Meaning(set) => {
                Argument { value: self.value.str()?.as_any(), ..self }.parse(set, options)?
            }
            Kind::Legend(set) => set(options, self.legend()?),
            Kind::Name(set) => set(options, self.text()?),
            Kind::Names(set) => match self.value.extract::<Vec<String>>() {
                Ok(names) => names.into_iter().for_each(|name| set(options, name)),
                Err(_) => set(options, self.text()?),
            },
        }
        Ok(())
    }

    fn refuse(self, expected: &str) -> Failure {
        bad_type(must_be(self.key, expected, self.value))
    }

    pub fn switch(self) -> Outcome<bool> {
        self.value.extract().map_err(|_| self.refuse("True or False"))
    }

    pub fn number(self) -> Outcome<f64> {
        self.value.extract().ok().filter(|_| !self.is_bool()).ok_or_else(|| self.refuse("a number"))
    }

    pub fn count(self) -> Outcome<u64> {
        match self.value.extract() {
            Ok(count) if !self.is_bool() => Ok(count),
            Err(_) if self.value.hasattr("__index__")? => {
                Err(bad_value(must_be(self.key, "from 0 to 2**64 - 1", self.value)))
            }
            _ => Err(self.refuse("an integer")),
        }
    }

    pub fn text(self) -> Outcome<String> {
        self.value.extract().map_err(|_| self.refuse("a string"))
    }

    /// Python would take it for 0 or 1, but `breaks=True` is a mistake.
    fn is_bool(self) -> bool {
        self.value.is_instance_of::<PyBool>()
    }

    fn numbers<const N: usize>(self) -> Option<[f64; N]> {
        let items: [Bound<PyAny>; N] = self.value.extract().ok()?;
        let numbers = items.iter().map(|value| Argument { value, ..self }.number().ok());
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn pair(self) -> Outcome<[f64; 2]> {
        self.numbers().ok_or_else(|| self.refuse("two numbers"))
    }

    fn slope_cost(self) -> Outcome<SlopeCost> {
        const EXPECTED: &str = "'tobler', 'naismith', or rows of two numbers: a slope and its factor";
        if let Ok(name) = self.text() {
            return name.parse().map_err(|_| bad_value(must_be(self.key, EXPECTED, self.value)));
        }
        // An iterator would be used up before a field could keep it.
        let rows = self.value.len().and_then(|_| self.value.try_iter()).map_err(|_| self.refuse(EXPECTED))?;
        let rows =
            rows.map(|row| Argument { value: &row?, ..self }.pair().map_err(|_| self.refuse(EXPECTED)));
        rows.collect::<Outcome<_>>().map(slope_table)
    }

    fn counts(self) -> Outcome<[u64; 2]> {
        let count = |value| Argument { value, ..self }.count().ok();
        let items: Option<[Bound<PyAny>; 2]> = self.value.extract().ok();
        let counts = items.as_ref().and_then(|[a, b]| Some([count(a)?, count(b)?]));
        counts.ok_or_else(|| self.refuse("two integers from 1 up"))
    }

    /// See [`Kind::Texts`].
    fn texts(self) -> Outcome<Vec<String>> {
        fn spell(value: &Bound<PyAny>, joints: &[&str]) -> PyResult<String> {
            match (joints, value.try_iter().ok().filter(|_| !value.is_instance_of::<PyString>())) {
                ([joint, inner @ ..], Some(parts)) => Ok(parts
                    .take(4)
                    .map(|part| spell(&part?, inner))
                    .collect::<PyResult<Vec<_>>>()?
                    .join(joint)),
                _ => Ok(value.str()?.to_string()),
            }
        }
        if self.value.is_instance_of::<PyString>() {
            return Ok(vec![self.text()?]);
        }
        let (items, joints) = match self.value.cast::<PyMapping>() {
            Ok(mapping) => (mapping.items()?.into_any(), &["="][..]),
            Err(_) => (self.value.clone(), &[":", ","][..]),
        };
        // An iterator would be used up before a field could keep it.
        items.len().map_err(|_| self.refuse("a string, a list or a dict"))?;
        Ok(items.try_iter()?.map(|item| spell(&item?, joints)).collect::<PyResult<_>>()?)
    }

    fn parse(self, set: Parse, options: &mut Options) -> Outcome<()> {
        let text = self.value.cast::<PyString>().ok().map(|text| text.to_str()).transpose()?;
        // What is no string is tried as an empty one, whose refusal says what is expected.
        let refusal = set(options, text.unwrap_or_default()).err();
        let expected = refusal.as_ref().and_then(|refusal| match refusal.downcast_ref() {
            Some(Error::BadOption { expected, .. }) => Some(expected.as_str()),
            _ => None,
        });
        match (text, expected, &refusal) {
            (None, ..) => Err(self.refuse(expected.unwrap_or("a string"))),
            (_, Some(expected), _) => Err(bad_value(must_be(self.key, expected, self.value))),
            (.., Some(refusal)) => Err(self.blame(refusal)),
            (.., None) => Ok(()),
        }
    }

    fn legend(self) -> Outcome<Legend> {
        let Ok(meanings) = self.value.cast::<PyDict>() else {
            return self.text()?.parse().map_err(|error| self.blame(error));
        };
        meanings.iter().try_fold(Legend::new(), |legend, (symbol, meaning)| {
            let meaning = meaning.str()?.to_str()?.parse().map_err(|error| self.blame(error))?;
            Ok(legend.with(&symbol.to_string(), meaning))
        })
    }

    fn blame(self, error: impl Display) -> Failure {
        bad_value(format!("{}: {error}", self.key))
    }
}
