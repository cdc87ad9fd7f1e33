//! The answer to a question about every cell.

mod allocation;
mod descent;
mod distance_map;
mod forest;
mod ranks;

use std::sync::{Mutex, OnceLock};

pub use allocation::Allocation;
pub(crate) use distance_map::{BLOCK_CELLS, Cost, DistanceMap, ViewMut};
pub(crate) use forest::Forest;
pub(crate) use ranks::{Rank, Ranks};

use crate::board::{Board, Feature, Features};
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::grid::{Grid, ones};
use crate::hex::Hex;
use crate::query::FieldQuery;
use crate::route::Status;
use crate::rules::Rules;
use crate::simd::{InstructionSet, vectorized};
use crate::threads;
use crate::way::Way;

/// Under these, the best way on from a cell does not depend on how one came there.
const MEMORYLESS: Features = Features::WEIGHTED.and(Features::FILTERS).and(Features::TERRAIN).with(&[
    Feature::HugeCosts,
    Feature::Hexagons,
    Feature::Volume,
    Feature::Links,
    Feature::Riding,
    Feature::FewestBreaks,
]);

/// Every cell's least cost from the starts, or toward the goals.
///
/// A field keeps a snapshot of its grid, so later edits do not change it.
///
/// ```
/// use wallbreak::{Cell, Direction, FieldQuery, Grid, Rules, Solver};
///
/// let grid = Grid::from_text(
///     ".#.\n\
///      ...",
/// )?;
/// let field = Solver::new().field(&grid, &Rules::new(), &FieldQuery::toward([Cell::new(0, 2)]))?;
/// assert_eq!(field.to_vec(), [4.0, f64::INFINITY, 0.0, 3.0, 2.0, 1.0]);
/// assert_eq!(field.directions()?[0], Some(Direction::South));
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) grid: Grid,
    pub(crate) rules: Rules,
    /// With the map's edge spelled out among its sources, and its starts snapped.
    pub(crate) query: FieldQuery,
    /// For each of those sources, the place of the one that was given. Empty if that is its own.
    pub(crate) given: Vec<usize>,
    pub(crate) status: Status,
    pub(crate) search: &'static str,
    pub(crate) simd: InstructionSet,
    pub(crate) values: DistanceMap,
    /// The grid that was searched, if `values` has costs from inside its walls, where no route starts.
    pub(crate) hidden_walls: Option<Grid>,
    pub(crate) forest: OnceLock<Forest>,
    /// What [`rule_with_memory`](Self::rule_with_memory) found.
    pub(crate) memory: OnceLock<Option<&'static str>>,
}

impl Field {
    /// [`Status::Found`], unless the search was stopped. Then every cost is infinite.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The name of the search that answered, for people to read. It may change between releases.
    pub fn search(&self) -> &'static str {
        self.search
    }

    /// The map as it was when the field was made.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// How the map was read as hexagons, if it was.
    pub fn hex(&self) -> Option<Hex> {
        self.rules.hex.or(self.grid.hex())
    }

    /// A cell's cost: infinity if there is no route, or the cell is off the map.
    #[inline]
    pub fn cost(&self, cell: Cell) -> f64 {
        let layers = self.grid.layers();
        if !layers.contains(cell)
            || self.hidden_walls.as_ref().is_some_and(|grid| grid.layers().walls.get(cell))
        {
            return f64::INFINITY;
        }
        self.values.get(cell)
    }

    /// All costs, row after row, and in a volume layer after layer.
    pub fn to_vec(&self) -> Vec<f64> {
        let mut costs = vec![0.0; self.grid.layers().cells()];
        self.fill(&mut costs);
        costs
    }

    /// Writes all costs, row after row, into a slice with a place for each cell.
    pub fn write_to(&self, costs: &mut [f64]) -> Result<(), Error> {
        let expected = self.grid.layers().cells();
        if costs.len() != expected {
            return Err(Error::WrongLength { what: "the output".into(), expected, found: costs.len() });
        }
        self.fill(costs);
        Ok(())
    }

    fn fill(&self, costs: &mut [f64]) {
        const ROWS_OF_A_SHARE: usize = 64;
        let layers = self.grid.layers();
        let shares = costs.chunks_mut(ROWS_OF_A_SHARE.saturating_mul(layers.cols));
        let count = threads::count(shares.len(), self.query.threads_on(layers));
        let shares = Mutex::new((0..).step_by(ROWS_OF_A_SHARE).zip(shares));
        threads::run(count, &|| {
            while let Some((first, costs)) = { threads::lock(&shares).next() } {
                (first..)
                    .zip(costs.chunks_mut(layers.cols))
                    .for_each(|(row, costs)| self.fill_row(row, costs));
            }
        });
    }

    /// Writes the costs of one row, on the map, into a slice with a place for each column. Not part of the stable API.
    #[doc(hidden)]
    pub fn fill_row(&self, row: usize, costs: &mut [f64]) {
        vectorized!(self.simd, _simd => self.values.write_row(row, costs));
        if let Some(grid) = &self.hidden_walls {
            for (costs, &walls) in costs.chunks_mut(64).zip(grid.layers().walls.row(row)) {
                ones(walls).for_each(|col| costs[col] = f64::INFINITY);
            }
        }
    }

    /// Readies a field of floats in a volume to give its costs [as they are](Self::as_slice). Not part of the stable API.
    #[doc(hidden)]
    pub fn lay_open(&mut self) {
        if self.grid.layers().is_volume() && self.hidden_walls.is_none() {
            self.values.open_floats(self.grid.layers());
        }
    }

    /// All costs with no copy, if that is how they lie. Not part of the stable API.
    #[doc(hidden)]
    pub fn as_slice(&self) -> Option<&[f64]> {
        self.values.as_floats(self.grid.layers()).filter(|_| self.hidden_walls.is_none())
    }

    /// The start or goal that gives a cell its cost, if it has one. The first call takes linear time.
    pub fn source(&self, cell: Cell) -> Result<Option<Cell>, Error> {
        let layers = self.grid.layers();
        layers.check_contains("cell", cell)?;
        if self.cost(cell).is_infinite() {
            return Ok(None);
        }
        match self.query.sources[..] {
            [only] => Ok(Some(only)),
            _ => self.forest()?.source(layers, cell).map(Some),
        }
    }

    /// For a field [toward](FieldQuery::toward) goals, each cell's next step, row after row: `None` at a goal,
    /// where there is no route, and where the route takes a link or a knight's move. Following them never cycles, and may lead through
    /// walls. On hexagons they are for [`Hex::step`](crate::Hex::step).
    ///
    /// Refused under rules where the best step depends on more than the cell: a budget, a pattern, a turn
    /// cost, a limit on runs or turns. In a volume, ask for the [`step`](Self::step) of a cell instead.
    pub fn directions(&self) -> Result<&[Option<Direction>], Error> {
        self.grid.layers().check_flat("a compass direction")?;
        self.way_on()?.headings(self.board()?.layers())
    }

    /// The cell that a cell's [next step](Self::directions) leads to, by a move or by a link.
    pub fn step(&self, cell: Cell) -> Result<Option<Cell>, Error> {
        self.grid.layers().check_contains("cell", cell)?;
        Ok(self.way_on()?.next(self.grid.layers(), cell))
    }

    /// What each cell's next move adds to its layer, row and column, row after row. Not part of the stable API.
    #[doc(hidden)]
    pub fn offsets(&self) -> Result<impl ExactSizeIterator<Item = [i8; 3]>, Error> {
        let forest = self.way_on()?;
        let offset = |way: Way| way.axes().map(|part| part as i8);
        Ok((0..self.grid.layers().cells()).map(move |at| forest.step(at).map_or([0; 3], offset)))
    }

    /// Gives the angle of a cell's [next step](Self::directions), if it has one that is no link: degrees anticlockwise
    /// from east, which is 360, whatever the [`cell_size`](Rules::cell_size).
    #[doc(hidden)]
    pub fn angles(&self) -> Result<impl Fn(Cell) -> Option<f64> + Sync, Error> {
        self.grid.layers().check_flat("an angle")?;
        let (forest, layers, hex) = (self.way_on()?, self.grid.layers(), self.hex());
        Ok(move |cell| {
            let way = layers.contains(cell).then(|| forest.step(layers.index(cell)))??;
            let Some((hex, step)) = hex.zip(way.direction()) else { return Some(way.angle()) };
            // Between hexagons, a slanting step is nearer to upright, or to level.
            let way = Way::from(hex.heading(cell, step));
            Some(
                way.angle()
                    + if hex.shoves_rows() { -15.0 } else { 15.0 } * (way.offset().0 * way.offset().1) as f64,
            )
        })
    }

    /// The forest, if it gives each cell's next step.
    fn way_on(&self) -> Result<&Forest, Error> {
        self.check_steps("directions").and_then(|()| self.forest())
    }

    pub(crate) fn check_steps(&self, first: &'static str) -> Result<(), Error> {
        let conflict = |second, why| Err(Error::Conflict { first, second, why });
        if !self.query.toward {
            return conflict("a field from starts", "they lead to goals, so ask for a field toward them");
        }
        self.rule_with_memory()?
            .map_or(Ok(()), |rule| conflict(rule, "the best step then depends on more than the cell"))
    }

    /// A rule under which the best way on from a cell depends on how one came there.
    pub(crate) fn rule_with_memory(&self) -> Result<Option<&'static str>, Error> {
        if let Some(&rule) = self.memory.get() {
            return Ok(rule);
        }
        // As if there were walls, so that a rule is refused on every map.
        let board = self.board()?;
        let asked = Features::in_force(&self.rules, &self.query.departure, &board.statistics, true);
        let asked = asked.without(Features::of(&[Feature::Keys])).when(Feature::Keys, board.tracked != 0);
        let is_capped = asked.has(Feature::FewestBreaks) && asked.has(Feature::MaxCost);
        Ok(*self.memory.get_or_init(|| {
            MEMORYLESS.first_lacking(asked).or(is_capped.then_some("fewest_breaks and max_cost"))
        }))
    }

    pub(crate) fn board(&self) -> Result<Board<'_>, Error> {
        Board::new(&self.grid, &self.rules, &self.query.departure)
    }

    pub(crate) fn forest(&self) -> Result<&Forest, Error> {
        if let Some(forest) = self.forest.get() {
            return Ok(forest);
        }
        let forest = crate::plan::field::forest(self)?;
        Ok(self.forest.get_or_init(|| forest))
    }
}
