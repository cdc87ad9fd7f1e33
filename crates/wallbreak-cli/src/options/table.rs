//! The flags that come from the table of options.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use wallbreak::{Error, Shape, SlopeCost};
use wallbreak_formats::option_table::{Ask, FrontEnd, Kind, Options, Refusal, Row, groups, rows};
use wallbreak_formats::{Map, read_slope_table};

use super::values::{cell, count, counts, limits, number, pair, sides};
use crate::failure::Failure;
use crate::{files, output, world};

/// Flags that flatten a [`Flags`] of their own type into themselves.
pub trait Asks {
    const ASK: Ask;
}

/// The table's flags for one call, as they were given.
#[derive(Debug)]
pub struct Flags<A> {
    given: Vec<(&'static Row, String)>,
    asks: PhantomData<A>,
}

impl<A: Asks> Flags<A> {
    /// The options, with the values of `defaults` where a flag is missing. Cells need a map's shape.
    pub fn over(&self, mut defaults: Options, shape: Option<Shape>) -> Result<Options, Failure> {
        for (row, text) in &self.given {
            match row.kind {
                Kind::SlopeCost(set) if is_file(row, text) => {
                    set(&mut defaults, files::read(Path::new(text), read_slope_table)?)
                }
                _ => set(row, &mut defaults, text, shape).map_err(Failure::new)?,
            }
        }
        Ok(defaults)
    }

    /// The options for a question about a map, with their rules checked.
    pub fn on(&self, map: &Map) -> Result<Options, Failure> {
        self.on_over(map, Options::default())
    }

    /// As [`on`](Self::on), over `defaults`.
    pub fn on_over(&self, map: &Map, defaults: Options) -> Result<Options, Failure> {
        let mut options = self.over(defaults, Some(map.grid().shape()))?;
        let units = options.take_units(A::ASK, map.grid(), map.georeference());
        let refusal =
            |error| map.files().first().map_or(Failure::new(&error), |file| Failure::file(file, &error));
        units.map_err(refusal)?.iter().for_each(output::warning);
        let is_implied = !self.given.iter().any(|(row, _)| row.name == "cell_size");
        options.rules.check().map_err(|error| match error {
            Error::Conflict { first: "cell_size", second, why } if is_implied => {
                Error::Conflict { first: "the map's own units", second, why }
            }
            error => error,
        })?;
        options.rules.misspelt(map.grid()).iter().for_each(output::warning);
        Ok(options)
    }

    /// The map's files, and those that these flags name.
    pub fn inputs(&self, map: &Map) -> Vec<PathBuf> {
        let named = self.given.iter().filter(|(row, text)| is_file(row, text)).map(|(_, text)| text.into());
        map.files().iter().cloned().chain(named).collect()
    }

    /// Says so if a length in cells seems to be meant in the map's own units: if the points may be in those, or
    /// it is less than a cell.
    pub fn note_lengths(&self, map: &Map, options: &Options, by_coordinates: bool) {
        let value = |name| self.given.iter().find(|(row, _)| row.name == name);
        if options.has_cell_size() {
            return;
        }
        let is_fraction = |text: &str| {
            text.split(',')
                .next()
                .and_then(|length| number(length).ok())
                .is_some_and(|length| 0.0 < length && length < 1.0)
        };
        let mut lengths = ["radius", "avoid_walls", "within", "snap_start"].into_iter().filter_map(value);
        if let Some((row, _)) = lengths.find(|(_, text)| by_coordinates || is_fraction(text)) {
            world::note_length_in_cells(map, &row.flag());
        }
    }
}

fn is_file(row: &Row, text: &str) -> bool {
    matches!(row.kind, Kind::SlopeCost(_)) && text.parse::<SlopeCost>().is_err()
}

fn set(row: &Row, options: &mut Options, text: &str, shape: Option<Shape>) -> Result<(), Refusal> {
    match row.kind {
        Kind::Switch(set) => set(options, text == "true"),
        Kind::Number(set) => set(options, number(text)?),
        Kind::Count(set) => set(options, count(text)?),
        Kind::Pair(_, set) => pair(text).map(|[first, second]| set(options, first, second))?,
        Kind::Sides(set) => sides(text).map(|(depth, sides)| set(options, depth, sides))?,
        Kind::Counts(_, set) => counts(text).map(|[first, second]| set(options, first, second))?,
        Kind::Limits(_, set) => limits(text).map(|[first, second]| set(options, first, second))?,
        Kind::SlopeCost(set) => match text.parse() {
            Ok(function) => set(options, function),
            Err(_) if text == "-" || Path::new(text).exists() => {}
            Err(_) => return Err("expected tobler, naismith or a CSV file, and there is no such file".into()),
        },
        Kind::Cells(set) => {
            let place = cell(text)?;
            set(
                options,
                shape.map(|shape| shape.take(row.role(), place)).into_iter().collect::<Result<_, _>>()?,
            )
        }
        Kind::Choice(_, set) | Kind::Text(set) | Kind::Texts(set) | Kind::Meaning(set) => set(options, text)?,
        Kind::Legend(set) => set(options, text.parse()?),
        Kind::Name(set) | Kind::Names(set) => set(options, text.into()),
    }
    Ok(())
}

fn argument(row: &'static Row, ask: Ask) -> Arg {
    let is_list = matches!(row.kind, Kind::Cells(_) | Kind::Names(_)) || row.placeholder.contains(':');
    let repeat = if is_list { ". Repeat it for more" } else { "" };
    let default = row.default.map(|default| format!(" [default: {default}]")).unwrap_or_default();
    let flag = Arg::new(row.name).long(row.flag()).help(format!("{}{repeat}{default}", row.help));
    let flag = match row.name {
        "map_units" if ask == Ask::Tree => flag.conflicts_with("cell_size"),
        "map_units" => flag.conflicts_with_all(["cell_size", "diagonal_cost"]),
        _ => flag,
    };
    // A value is tried here, so that clap reports a bad one before any file is read.
    let check = |text: &str| set(row, &mut Options::default(), text, None).map(|()| text.to_owned());
    let with_value = |flag: Arg| flag.value_name(row.placeholder).value_parser(check);
    match row.kind {
        Kind::Switch(_) => flag.action(ArgAction::SetTrue),
        // Unless the placeholder lists the words already.
        Kind::Choice(words, _) if !row.placeholder.contains('|') => {
            with_value(flag).value_parser(PossibleValuesParser::new(words)).ignore_case(true)
        }
        Kind::Choice(..) | Kind::Text(_) | Kind::Meaning(_) | Kind::Name(_) | Kind::SlopeCost(_) => {
            with_value(flag)
        }
        Kind::Number(_)
        | Kind::Count(_)
        | Kind::Pair(..)
        | Kind::Sides(_)
        | Kind::Limits(..)
        | Kind::Counts(..) => with_value(flag).allow_hyphen_values(true),
        Kind::Cells(_) | Kind::Legend(_) | Kind::Texts(_) => {
            with_value(flag).allow_hyphen_values(true).action(ArgAction::Append)
        }
        Kind::Names(_) => with_value(flag).action(ArgAction::Append),
    }
}

impl<A: Asks> clap::Args for Flags<A> {
    fn augment_args(command: Command) -> Command {
        command.args(groups(A::ASK).flat_map(|group| {
            group.rows_of(FrontEnd::Command).map(|row| argument(row, A::ASK).help_heading(group.heading))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<A: Asks> clap::FromArgMatches for Flags<A> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = rows(A::ASK, FrontEnd::Command).flat_map(|row| {
            let is_given = matches.value_source(row.name) == Some(ValueSource::CommandLine);
            let texts = matches.get_raw(row.name).filter(|_| is_given).into_iter().flatten();
            texts.map(move |text| (row, text.to_string_lossy().into()))
        });
        Ok(Self { given: given.collect(), asks: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
