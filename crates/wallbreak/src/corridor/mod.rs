//! Least-cost corridors (Pinto and Keitt 2009): the sum of a field from the starts and one toward the goals.

mod turns;

use crate::board::{Board, Feature, Features, Goals};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::zeroed;
use crate::field::DistanceMap;
use crate::grid::Grid;
use crate::hex::Hex;
use crate::plan::{self, ASK, NO_SEARCH};
use crate::query::{FieldQuery, Query};
use crate::route::Status;
use crate::rules::Rules;
use crate::search::FieldJob;
use crate::simd::{InstructionSet, vectorized};
use crate::work::{Halt, Workspace};

/// Under these, the best way on from a cell depends on the heading at most.
const SUPPORTS: Features = Features::WEIGHTED.and(Features::FILTERS).and(Features::TERRAIN).with(&[
    Feature::HugeCosts,
    Feature::Hexagons,
    Feature::Links,
    Feature::Riding,
    Feature::TurnCost,
]);

/// The share by which two sums along one route may differ, as each is split at another cell.
const ROUNDING: f64 = 1e-10;

/// Asks for each cell's least cost of a route through it. See [`Solver::corridor`](crate::Solver::corridor).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct CorridorQuery {
    route: Query,
    /// An amount, and a share of the best cost.
    slack: Option<[f64; 2]>,
    threads: usize,
}

impl CorridorQuery {
    /// Considers the routes that a question allows.
    pub fn new(route: Query) -> Self {
        Self { route, slack: None, threads: 1 }
    }

    /// Leaves out the cells whose cost passes the best by more than this. With 0, what is left is every cell of every
    /// best route.
    pub fn slack(self, cost: f64) -> Self {
        Self { slack: Some([cost, 0.0]), ..self }
    }

    /// As [`slack`](Self::slack), in hundredths of the best cost.
    pub fn slack_percent(self, percent: f64) -> Self {
        Self { slack: Some([0.0, percent]), ..self }
    }

    /// As [`FieldQuery::threads`].
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}

/// Each cell's least cost of a route from a start to a goal that passes through it.
///
/// ```
/// use wallbreak::{Cell, CorridorQuery, Grid, Query, Rules, Solver};
///
/// let query = CorridorQuery::new(Query::new(Cell::new(0, 0), Cell::new(0, 2))).slack(2.0);
/// let corridor = Solver::new().corridor(&Grid::new(3, 3)?, &Rules::new(), &query)?;
/// assert_eq!(corridor.cost(), 2.0);
/// assert_eq!([0, 1, 2].map(|row| corridor.through(Cell::new(row, 1))), [2.0, 4.0, f64::INFINITY]);
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Corridor {
    pub(crate) grid: Grid,
    pub(crate) hex: Option<Hex>,
    pub(crate) status: Status,
    pub(crate) search: &'static str,
    pub(crate) simd: InstructionSet,
    pub(crate) best: f64,
    /// Any greater cost reads as infinity.
    pub(crate) most: f64,
    pub(crate) values: DistanceMap,
}

impl Corridor {
    /// Whether there is a route. Without one, every cost is infinite.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The cost of the best route: infinity if there is none.
    pub fn cost(&self) -> f64 {
        self.best
    }

    /// The name of the search that answered, for people to read. It may change between releases.
    pub fn search(&self) -> &'static str {
        self.search
    }

    /// The map as it was when the corridor was made.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// How the map was read as hexagons, if it was.
    pub fn hex(&self) -> Option<Hex> {
        self.hex
    }

    /// The least cost of a route through a cell: infinity if none is within the slack, or the cell is off the map.
    #[inline]
    pub fn through(&self, cell: Cell) -> f64 {
        if self.grid.layers().contains(cell) { self.clip(self.values.get(cell)) } else { f64::INFINITY }
    }

    #[inline(always)]
    fn clip(&self, cost: f64) -> f64 {
        // Rounding must not make a cell look better than the best.
        if cost > self.most {
            f64::INFINITY
        } else if cost > self.best {
            cost
        } else {
            self.best
        }
    }

    /// All costs, row after row.
    pub fn to_vec(&self) -> Vec<f64> {
        let mut costs = vec![0.0; self.grid.layers().cells()];
        costs.chunks_mut(self.grid.cols()).enumerate().for_each(|(row, costs)| self.fill_row(row, costs));
        costs
    }

    /// As [`Field::fill_row`](crate::Field::fill_row). Not part of the stable API.
    #[doc(hidden)]
    pub fn fill_row(&self, row: usize, costs: &mut [f64]) {
        vectorized!(self.simd, _simd => {
            self.values.write_row(row, costs);
            costs.iter_mut().for_each(|cost| *cost = self.clip(*cost));
        });
    }
}

pub(crate) fn solve(
    grid: &Grid,
    rules: &Rules,
    query: &CorridorQuery,
    work: &mut Workspace,
) -> Result<Corridor, Error> {
    let mut corridor = Corridor {
        grid: grid.clone(),
        hex: rules.hex.or(grid.hex()),
        status: Status::Unreachable,
        search: NO_SEARCH,
        simd: work.simd,
        best: f64::INFINITY,
        most: f64::INFINITY,
        values: DistanceMap::default(),
    };
    match fill(&mut corridor, rules, query, work) {
        Ok(()) => Ok(corridor),
        Err(halt) => Ok(Corridor { status: Status::after(halt)?, ..corridor }),
    }
}

fn fill(
    corridor: &mut Corridor,
    rules: &Rules,
    query: &CorridorQuery,
    work: &mut Workspace,
) -> Result<(), Halt> {
    let (route, grid) = (&query.route, corridor.grid.clone());
    let board = &Board::within(&grid, rules, &route.departure, &mut work.meter)?;
    check(board, query)?;
    let starts = &board.starts(&route.starts)?;
    let goals = &Goals::new(board, route, &mut work.meter)?.open_cells(board)?;
    let threads = FieldQuery::new([]).threads(query.threads).threads_on(board.layers());
    let mut field = |board: &Board, sources, toward, work: &mut Workspace| {
        let job =
            FieldJob { threads, ask_for_field: Some(ASK.field), ..FieldJob::new(board, sources, toward) };
        let mut values = std::mem::take(work.scratch.get::<DistanceMap>());
        let (search, outcome) = plan::field::search(&job, work, &mut values);
        corridor.search = search;
        outcome.map(|_| values)
    };
    let from = field(board, starts, false, work)?;
    let best = goals.iter().map(|&goal| from.get(goal)).fold(f64::INFINITY, f64::min);
    if best.is_infinite() {
        return Ok(());
    }
    let [amount, percent] = query.slack.unwrap_or([f64::INFINITY, 0.0]);
    let most = best + amount + if best > 0.0 { best * percent / 100.0 } else { 0.0 };
    let most =
        (most + if board.is_exact() { board.slack(most) } else { most * ROUNDING }).min(board.max_cost);
    // Each cell of a field toward goals is a fresh start.
    let fresh = &crate::query::Departure { heading: None, run: 0, ..route.departure.clone() };
    let toward = field(&Board { departure: fresh, ..board.clone() }, goals, true, work)?;
    let values = match board.features.has(Feature::TurnCost) {
        true => turns::join(board, [starts, goals], [&from, &toward], &mut work.meter)?,
        false => sum(board, [from, toward], work)?,
    };
    if most >= plan::field::SAFE_COST {
        plan::field::check_answers(board, &values)?;
    }
    *corridor = Corridor { status: Status::Found, best, most, values, grid: grid.clone(), ..*corridor };
    Ok(())
}

fn check(board: &Board, query: &CorridorQuery) -> Result<(), Error> {
    for slack in query.slack.into_iter().flatten() {
        Error::check("slack", slack, slack >= 0.0, "a number from 0 up")?;
    }
    board.layers().check_flat("corridor")?;
    let asked = [
        ("closest", query.route.closest),
        ("smooth", query.route.smooth),
        ("tradeoff", board.rules.tradeoff),
    ];
    if let Some((first, _)) = asked.into_iter().find(|pair| pair.1) {
        return Err(Error::Conflict { first, second: "a corridor", why: "that is for one route" });
    }
    SUPPORTS.first_lacking(board.features).map_or(Ok(()), |first| {
        Err(Error::Conflict {
            first,
            second: "a corridor",
            why: "the way on from a cell then depends on the way to it",
        })
    })
}

/// Adds two fields, in the place of one of them if it has floats.
fn sum(
    board: &Board,
    [mut from, toward]: [DistanceMap; 2],
    work: &mut Workspace,
) -> Result<DistanceMap, Halt> {
    let (map, ceiling) = (board.layers(), from.ceiling + toward.ceiling);
    work.meter.spend(map.cells() / 8)?;
    if !from.has_floats() {
        let (mut floats, mut row) = (DistanceMap::default(), zeroed(map.cols)?);
        for (at, costs) in floats.reset_whole::<f64>(map, &mut work.meter)?.chunks_mut(map.cols).enumerate() {
            vectorized!(work.simd, _simd => {
                from.write_row(at, costs);
                toward.write_row(at, &mut row);
                costs.iter_mut().zip(&row).for_each(|(cost, onward)| *cost += onward);
            });
        }
        from = floats;
    } else {
        vectorized!(work.simd, _simd => from.add(&toward));
    }
    from.ceiling = ceiling;
    *work.scratch.get() = toward;
    Ok(from)
}
