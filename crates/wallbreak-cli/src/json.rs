//! Answers as JSON. Each field here is a key that users rely on.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use wallbreak::{Action, Cell, Shape, Status};
use wallbreak_formats::Georeference;

use crate::output;

/// Prints a value on one line.
pub fn print(value: &impl Serialize) -> io::Result<()> {
    output::print(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// A number that is written as an integer if it is whole.
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() == 0.0 && self.0.abs() < 1e16 {
            true => serializer.serialize_i64(self.0 as i64),
            false => serializer.serialize_f64(self.0),
        }
    }
}

/// Cells as lists of any layer, a row and a column. They are not copied, as a path may be as long as the map is large.
pub struct Cells<'a>(pub Cow<'a, [Cell]>, pub Shape);

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.len()))?;
        self.0.iter().try_for_each(|&cell| list.serialize_element(self.1.name(cell).as_slice()))?;
        list.end()
    }
}

/// Cells as the coordinates of their centres.
struct Centres<'a>(&'a [Cell], &'a Georeference);

impl Serialize for Centres<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|&cell| <[f64; 2]>::from(self.1.xy(cell)).map(Number)))
    }
}

/// A status, and the other keys unless it is `unreachable`.
#[derive(Serialize)]
pub struct Answer<T> {
    status: &'static str,
    #[serde(flatten)]
    found: Option<T>,
}

#[derive(Serialize)]
pub struct Route<'a> {
    cost: Number,
    breaks: u64,
    path: Cells<'a>,
    broken: Cells<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xy: Option<Centres<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tradeoff: Vec<Tradeoff>,
    actions: Actions,
    #[serde(flatten)]
    line: Option<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    waypoints: Cells<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoints_xy: Option<Centres<'a>>,
    length: Number,
}

struct Actions(Vec<Action>);

impl Serialize for Actions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|action| action.name()))
    }
}

#[derive(Serialize)]
struct Tradeoff {
    breaks: u64,
    cost: Number,
}

pub fn route<'a>(
    route: &'a wallbreak::Route,
    actions: Vec<Action>,
    (shape, world): (Shape, Option<&'a Georeference>),
) -> Answer<Route<'a>> {
    let cells = |cells: &'a [Cell]| Cells(cells.into(), shape);
    let tradeoff =
        route.tradeoff().iter().map(|point| Tradeoff { breaks: point.breaks, cost: Number(point.cost) });
    let found = (!route.path().is_empty()).then(|| Route {
        cost: Number(route.cost()),
        breaks: route.breaks(),
        path: cells(route.path()),
        broken: cells(route.broken()),
        xy: world.map(|world| Centres(route.path(), world)),
        tradeoff: tradeoff.collect(),
        actions: Actions(actions),
        line: route.length().map(|length| Line {
            waypoints: cells(route.waypoints()),
            waypoints_xy: world.map(|world| Centres(route.waypoints(), world)),
            length: Number(length),
        }),
    });
    Answer { status: route.status().name(), found }
}

#[derive(Serialize)]
pub struct Tree<'a> {
    cost: Number,
    cells: Cells<'a>,
    optimal: bool,
    lower_bound: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<Vec<Branch<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xy: Option<Centres<'a>>,
}

#[derive(Serialize)]
struct Branch<'a> {
    cells: Cells<'a>,
    cost: Number,
    length: Number,
}

pub fn tree<'a>(
    tree: &'a wallbreak::Tree,
    (shape, world): (Shape, Option<&'a Georeference>),
) -> Answer<Tree<'a>> {
    let cells = |cells: &'a [Cell]| Cells(cells.into(), shape);
    let branch = |own: &'a wallbreak::Branch| Branch {
        cells: cells(&own.cells),
        cost: Number(own.cost),
        length: Number(own.length),
    };
    let found = (tree.status() == Status::Found).then(|| Tree {
        cost: Number(tree.cost()),
        cells: cells(tree.cells()),
        optimal: tree.optimal(),
        lower_bound: Number(tree.lower_bound()),
        branches: tree.branches().map(|branches| branches.iter().map(branch).collect()),
        xy: world.map(|world| Centres(tree.cells(), world)),
    });
    Answer { status: tree.status().name(), found }
}
