//! The answer to a question about one route.

use crate::cell::Cell;
use crate::error::Error;
use crate::work::Halt;

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Status {
    /// It has the answer.
    Found,
    /// No goal can be reached, and the route ends as [close](crate::Query::closest) to one as it can.
    Partial,
    /// There is no answer.
    Unreachable,
    /// It was [cancelled](crate::Limits::cancel_when).
    Cancelled,
    /// It passed its [limit of work](crate::Limits::max_work).
    OutOfWork,
}

impl Status {
    /// One of `found`, `partial`, `unreachable`, `cancelled` and `out_of_work`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Partial => "partial",
            Self::Unreachable => "unreachable",
            Self::Cancelled => "cancelled",
            Self::OutOfWork => "out_of_work",
        }
    }

    /// The status of a search that was stopped, or the error of one that failed.
    pub(crate) fn after(halt: Halt) -> Result<Self, Error> {
        match halt {
            Halt::GaveUp => unreachable!("the planner takes this up"),
            Halt::Cancelled => Ok(Self::Cancelled),
            Halt::OutOfWork => Ok(Self::OutOfWork),
            Halt::Failed(error) => Err(*error),
        }
    }
}

/// The least cost of a route with a number of breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tradeoff {
    /// The breaks that the route uses.
    pub breaks: u64,
    /// Its cost, which no route with fewer breaks matches.
    pub cost: f64,
}

/// The best route, or the lack of one.
///
/// The path depends only on the map, the rules, the question and whether the map was
/// [prepared](crate::Grid::prepare): never on the processor, the threads or earlier questions.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(crate) status: Status,
    pub(crate) cost: f64,
    pub(crate) breaks: u64,
    pub(crate) path: Vec<Cell>,
    pub(crate) broken: Vec<Cell>,
    pub(crate) tradeoff: Vec<Tradeoff>,
    pub(crate) waypoints: Vec<Cell>,
    pub(crate) length: Option<f64>,
    pub(crate) search: &'static str,
}

impl Route {
    pub(crate) fn none(status: Status, search: &'static str) -> Self {
        let (path, broken, tradeoff, waypoints) = Default::default();
        Self {
            status,
            cost: f64::INFINITY,
            breaks: 0,
            path,
            broken,
            tradeoff,
            waypoints,
            length: None,
            search,
        }
    }

    /// Whether there is a route.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The route's cost: infinity if there is none.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The breaks that the route uses: the sum of the hardness of what it has [`broken`](Self::broken).
    pub fn breaks(&self) -> u64 {
        self.breaks
    }

    /// Every cell from the start to the end. A wait repeats the cell. Empty if there is no route.
    pub fn path(&self) -> &[Cell] {
        &self.path
    }

    /// Each wall that the route enters, in order.
    pub fn broken(&self) -> &[Cell] {
        &self.broken
    }

    /// Under [`Rules::tradeoff`](crate::Rules::tradeoff), the least cost for each number of breaks that
    /// lowers it, breaks rising.
    pub fn tradeoff(&self) -> &[Tradeoff] {
        &self.tradeoff
    }

    /// The corners of the [smoothed](crate::Query::smooth) line, from the start to the end. Empty unless one was asked
    /// for.
    pub fn waypoints(&self) -> &[Cell] {
        &self.waypoints
    }

    /// The length of that line, or of the path of a route from [`Batch::route_matrix`](crate::Batch::route_matrix),
    /// in the units of [`cell_size`](crate::Rules::cell_size). A link has none.
    pub fn length(&self) -> Option<f64> {
        self.length
    }

    /// The name of the search that answered, for people to read. It may change between releases.
    pub fn search(&self) -> &'static str {
        self.search
    }
}
