//! The question about joining terminals, and its answer.

use crate::cell::Cell;
use crate::error::Error;
use crate::hex::Hex;
use crate::route::Status;
use crate::rules::{Diagonal, Rules};
use crate::terrain::Terrain;

/// Asks for the cheapest set of cells that joins all terminals through shared sides: a node-weighted Steiner
/// tree. See [`Solver::connect`](crate::Solver::connect).
///
/// Each chosen cell is paid once, at its cost. Terminals are free.
///
/// ```
/// use wallbreak::{Cell, Grid, Solver, TreeQuery};
///
/// // Two prisoners share one door to the outside.
/// let grid = Grid::from_text(
///     "**1**\n\
///      *000*\n\
///      *****",
/// )?;
/// let query = TreeQuery::new([Cell::new(1, 1), Cell::new(1, 3)]).outside(true);
/// assert_eq!(Solver::new().connect(&grid, &query)?.cost(), 1.0);
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct TreeQuery {
    pub(crate) terminals: Vec<Cell>,
    /// Where among those each terminal ends, or nothing if each cell is one.
    pub(crate) ends: Vec<usize>,
    pub(crate) by_length: bool,
    pub(crate) outside: bool,
    pub(crate) break_cost: Option<f64>,
    pub(crate) cost_only: bool,
    /// Those that say how to read the map, and how to move.
    pub(crate) rules: Rules,
}

impl TreeQuery {
    /// Joins these cells, which must be floor.
    pub fn new(terminals: impl IntoIterator<Item = Cell>) -> Self {
        Self {
            terminals: terminals.into_iter().collect(),
            ends: Vec::new(),
            by_length: false,
            outside: false,
            break_cost: None,
            cost_only: false,
            rules: Rules::new(),
        }
    }

    /// Joins these areas of floor. [By length](Self::by_length), each is one terminal, within which moves are free.
    /// Otherwise each of their cells is a terminal.
    pub fn of_areas<A: IntoIterator<Item = Cell>>(areas: impl IntoIterator<Item = A>) -> Self {
        let mut query = Self::new([]);
        for area in areas {
            query.terminals.extend(area);
            query.ends.push(query.terminals.len());
        }
        query
    }

    /// Pays for moves and not for cells, as a road or a pipe does: each costs its length times the mean of its two
    /// cells. A wall adds its breaks, once. The [outside](Self::outside) is reached on any cell of the map's edge.
    ///
    /// ```
    /// use wallbreak::{Cell, Diagonal, Grid, Solver, TreeQuery};
    ///
    /// let towns = TreeQuery::new([Cell::new(0, 0), Cell::new(0, 4), Cell::new(4, 2)]).diagonal(Diagonal::Strict);
    /// let roads = Solver::new().connect(&Grid::new(5, 5)?, &towns)?;
    /// assert!((roads.cost() - (2.0 + 32f64.sqrt())).abs() < 1e-9 && roads.branches().unwrap().len() == 3);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn by_length(self, by_length: bool) -> Self {
        Self { by_length, ..self }
    }

    /// Pays [by length](Self::by_length), with diagonal moves as [`Rules::diagonal`] has them.
    pub fn diagonal(self, diagonal: Diagonal) -> Self {
        Self { rules: self.rules.diagonal(diagonal), by_length: true, ..self }
    }

    /// Pays [by length](Self::by_length), in cells of this height and width.
    pub fn cell_size(self, height: f64, width: f64) -> Self {
        Self { rules: self.rules.cell_size(height, width), by_length: true, ..self }
    }

    /// The same in a volume, as [`Rules::voxel_size`].
    pub fn voxel_size(self, depth: f64, height: f64, width: f64) -> Self {
        Self { rules: self.rules.voxel_size(depth, height, width), by_length: true, ..self }
    }

    /// Says which [diagonal](Self::diagonal) moves a volume has, as [`Rules::connectivity`] does.
    pub fn connectivity(self, neighbours: u64) -> Self {
        Self { rules: self.rules.connectivity(neighbours), ..self }
    }

    /// Makes the ground all round the map one more terminal.
    pub fn outside(self, outside: bool) -> Self {
        Self { outside, ..self }
    }

    /// Lets the tree take walls, each at its own cost plus this much times its hardness.
    pub fn break_cost(self, cost: f64) -> Self {
        Self { break_cost: Some(cost), ..self }
    }

    /// Reads the rows and columns as hexagons, as [`Rules::hex`] does, so that cells join through six sides.
    pub fn hex(self, hex: Hex) -> Self {
        Self { rules: self.rules.hex(hex), ..self }
    }

    /// Says what the cells of a zone are, as [`Rules::zone`] does.
    pub fn zone(self, name: impl Into<String>, meaning: Terrain) -> Self {
        Self { rules: self.rules.zone(name, meaning), ..self }
    }

    /// Takes the hexagons, the zones and the lengths of some rules. Not part of the stable API.
    #[doc(hidden)]
    pub fn reading(self, rules: &Rules) -> Self {
        let &Rules { hex, diagonal, cell_size, cell_depth, connectivity, .. } = rules;
        let by_length = self.by_length || diagonal != Diagonal::Never || cell_size.is_some();
        Self {
            rules: Rules {
                hex,
                diagonal,
                cell_size,
                cell_depth,
                connectivity,
                zones: rules.zones.clone(),
                ..Rules::new()
            },
            by_length,
            ..self
        }
    }

    /// Asks for the cost and its bound alone, which can save time. The answer has no cells.
    pub fn cost_only(self, cost_only: bool) -> Self {
        Self { cost_only, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_amount("break_cost", self.break_cost.unwrap_or(0.0))?;
        self.rules.check()?;
        if self.terminals.is_empty() { Err(Error::Missing { role: "terminal" }) } else { Ok(()) }
    }
}

/// A part of a tree [by length](TreeQuery::by_length), from one fork or terminal to the next.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Branch {
    /// From one end to the other.
    pub cells: Vec<Cell>,
    /// Its share of the tree's cost.
    pub cost: f64,
    /// In the units of [`cell_size`](TreeQuery::cell_size).
    pub length: f64,
}

/// The cheapest tree that was found, or the lack of one.
///
/// It depends only on the map, the question and the solver's limits.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub(crate) status: Status,
    pub(crate) cost: f64,
    pub(crate) lower_bound: f64,
    pub(crate) cells: Vec<Cell>,
    pub(crate) branches: Option<Vec<Branch>>,
    pub(crate) hex: Option<Hex>,
    pub(crate) search: &'static str,
}

impl Tree {
    pub(crate) fn none(status: Status, search: &'static str) -> Self {
        let lower_bound = if status == Status::Unreachable { f64::INFINITY } else { 0.0 };
        Self {
            status,
            cost: f64::INFINITY,
            lower_bound,
            cells: Vec::new(),
            branches: None,
            hex: None,
            search,
        }
    }

    /// Whether there is a tree.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The tree's cost: infinity if there is none.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The whole tree inside the map, row by row: paid cells, free cells and terminals.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The branches of a tree [by length](TreeQuery::by_length) that was found.
    pub fn branches(&self) -> Option<&[Branch]> {
        self.branches.as_deref()
    }

    /// How the map of a tree that was found was read as hexagons, if it was.
    pub fn hex(&self) -> Option<Hex> {
        self.hex
    }

    /// Whether there is a tree, and it is proven that none is cheaper.
    pub fn optimal(&self) -> bool {
        self.status == Status::Found && self.lower_bound == self.cost
    }

    /// No tree costs less than this. It equals the cost of an [`optimal`](Self::optimal) tree.
    pub fn lower_bound(&self) -> f64 {
        self.lower_bound
    }

    /// The name of the search that answered, for people to read. It may change between releases.
    pub fn search(&self) -> &'static str {
        self.search
    }
}
