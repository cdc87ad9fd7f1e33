//! A factor for leaving each cell in each direction: currents, wind and conveyors.

use std::sync::Arc;

use super::numbers::Numbers;
use super::statistics::{CostCounts, CostRange};
use super::{Change, Grid};
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::zeroed;

#[derive(Debug)]
pub(crate) struct DirectionCosts {
    /// For each of [`Direction::ALL`].
    pub factors: Vec<Numbers>,
    /// The finite factors of straight moves, and of diagonal ones.
    counts: [CostCounts; 2],
}

impl DirectionCosts {
    /// `factor` gives a checked one, by its cell's layer index.
    fn new(cells: usize, factor: impl Fn(usize, Direction) -> Result<f64, Error>) -> Result<Self, Error> {
        let (mut costs, mut run) =
            (Self { factors: Vec::new(), counts: Default::default() }, zeroed(1 << 12)?);
        for direction in Direction::ALL {
            let mut layer = Numbers::zeros(0)?;
            for first in (0..cells).step_by(run.len()) {
                let run = &mut run[..(cells - first).min(1 << 12)];
                (first..)
                    .zip(&mut *run)
                    .try_for_each(|(at, own)| factor(at, direction).map(|it| *own = it))?;
                layer.extend(run)?;
            }
            let finite = (0..cells).map(|at| layer.get(at)).filter(|factor| factor.is_finite());
            costs.counts[usize::from(direction.is_diagonal())]
                .add_all(cells, |add| finite.for_each(|it| add.cost(it)));
            costs.factors.push(layer);
        }
        Ok(costs)
    }

    fn try_clone(&self) -> Result<Self, Error> {
        let factors = self.factors.iter().map(Numbers::try_clone).collect::<Result<_, _>>()?;
        Ok(Self { factors, counts: self.counts.clone() })
    }

    /// Bounds on the finite factors of the straight moves, or of all.
    pub fn range(&self, has_diagonals: bool) -> CostRange {
        let straight = self.counts[0].range();
        if has_diagonals { straight.and(self.counts[1].range()) } else { straight }
    }
}

impl Grid {
    /// Gives each cell, row after row, four or eight factors from 0 up: those of leaving it in each of
    /// [`Direction::ALL`]. Given four, the others are 1.
    ///
    /// A move's cost is multiplied by its factor, apart from its breaks and its turn. Infinity forbids the move, even
    /// a free one. Where no move could use a factor, as it leaves solid or the map, one that is not valid is read as 1.
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Rules};
    ///
    /// let (mut river, west, east) = (Grid::new(1, 3)?, Cell::new(0, 0), Cell::new(0, 2));
    /// river.set_direction_costs([[1.0, 0.5, 1.0, 4.0]; 3].as_flattened())?;
    /// assert_eq!(river.route(west, east, &Rules::new())?.cost(), 1.0);
    /// assert_eq!(river.route(east, west, &Rules::new())?.cost(), 8.0);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn set_direction_costs<T: Copy + Into<f64>>(&mut self, factors: &[T]) -> Result<(), Error> {
        let (layers, each) = (self.layers(), factors.len() / self.layers().cells());
        layers.check_flat("direction costs")?;
        if !matches!(each, 4 | 8) || factors.len() != each * layers.cells() {
            let expected = format!("4 or 8 factors for each of the {} cells", layers.cells());
            let found = format!("{} in all", factors.len());
            return Err(Error::BadOption { option: "direction_costs", expected, found });
        }
        let costs = DirectionCosts::new(layers.cells(), |at, direction| {
            let factor =
                factors[at * each..][..each].get(direction as usize).map_or(1.0, |&factor| factor.into());
            if factor >= 0.0 {
                return Ok(factor + 0.0);
            }
            let cell = layers.cell_at(at);
            let is_used =
                (layers.floor.get(cell) || layers.walls.get(cell)) && layers.contains(cell.step(direction));
            if is_used { Err(Error::BadFactor { cell, direction, factor }) } else { Ok(1.0) }
        })?;
        self.remake().map(|layers| layers.direction_costs = Some(Arc::new(costs)))
    }

    /// Takes away all direction costs.
    pub fn clear_direction_costs(&mut self) -> Result<(), Error> {
        self.remake().map(|layers| layers.direction_costs = None)
    }

    /// Whether it has been given direction costs.
    pub fn has_direction_costs(&self) -> bool {
        self.layers().direction_costs.is_some()
    }

    /// The factor of leaving a cell in a direction, unless the cell is off the map. It is 1 until it is set.
    pub fn direction_cost(&self, cell: Cell, direction: Direction) -> Option<f64> {
        let layers = self.layers();
        let factor = |costs: &Arc<DirectionCosts>| costs.factors[direction as usize].get(layers.index(cell));
        layers.contains(cell).then(|| layers.direction_costs.as_ref().map_or(1.0, factor))
    }

    /// Changes one such factor.
    pub fn set_direction_cost(&mut self, cell: Cell, direction: Direction, factor: f64) -> Result<(), Error> {
        self.layers().check_contains("cell", cell)?;
        self.layers().check_flat("direction costs")?;
        if factor.is_nan() || factor < 0.0 {
            return Err(Error::BadFactor { cell, direction, factor });
        }
        let layers = self.rewire(Change::DirectionCost(cell, direction))?;
        let index = layers.index(cell);
        if layers.direction_costs.is_none() {
            layers.direction_costs = Some(Arc::new(DirectionCosts::new(layers.cells(), |_, _| Ok(1.0))?));
        }
        let costs = layers.direction_costs.as_mut().expect("it has just been given some");
        let DirectionCosts { factors, counts } = super::edit::unshared(costs, DirectionCosts::try_clone)?;
        let before = factors[direction as usize].get(index);
        factors[direction as usize].set(index, factor + 0.0)?;
        for (factor, change) in
            [(before, -1), (factor + 0.0, 1)].into_iter().filter(|pair| pair.0.is_finite())
        {
            counts[usize::from(direction.is_diagonal())].add(factor, change);
        }
        Ok(())
    }
}
