//! Questions: where from, where to, and in what state.

use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::copied;
use crate::grid::Layers;

/// Two costs, or two squared distances, that differ by no more than this share of their size are equal.
pub(crate) const TOLERANCE: f64 = 1e-12;

/// The most cells to visit in any order.
const MOST_VISITS: usize = u64::BITS as usize;

/// The state in which a unit sets out, where it must stop, and how far it will go.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Departure {
    #[cfg_attr(feature = "serde", serde(with = "crate::saved::floats"))]
    pub max_cost: Option<f64>,
    pub tick: u64,
    pub heading: Option<Direction>,
    pub run: u64,
    pub blocked: Vec<Cell>,
    pub via: Vec<Cell>,
    /// Sorted, and each once.
    pub visit: Vec<Cell>,
}

impl Departure {
    pub fn check(&self, map: &Layers) -> Result<(), Error> {
        self.blocked.iter().try_for_each(|&cell| map.check_contains("blocked cell", cell))?;
        self.stops().try_for_each(|cell| map.check_contains("stop", cell))?;
        if self.visit.len() > MOST_VISITS {
            let (expected, found) = (format!("at most {MOST_VISITS} cells"), self.visit.len().to_string());
            return Err(Error::BadOption { option: "visit", expected, found });
        }
        match (self.heading, map.hex) {
            (None, _) if self.run > 0 => return Err(Error::Missing { role: "heading for its run" }),
            (Some(heading), Some(hex)) if !hex.directions().contains(&heading) => {
                let expected =
                    format!("one of {} on these hexagons", hex.directions().map(Direction::name).join(", "));
                return Err(Error::BadOption { option: "heading", expected, found: heading.to_string() });
            }
            _ => {}
        }
        self.max_cost.map_or(Ok(()), |cost| Error::check("max_cost", cost, cost >= 0.0, "a number from 0 up"))
    }

    pub fn stops(&self) -> impl Iterator<Item = Cell> + Clone {
        self.via.iter().chain(&self.visit).copied()
    }
}

/// Gives a query the methods that fill in its [`Departure`].
macro_rules! departure_methods {
    () => {
        /// Considers only routes that cost at most this much.
        pub fn max_cost(mut self, cost: f64) -> Self {
            self.departure.max_cost = Some(cost);
            self
        }

        /// The tick of the first move, for a unit that is on its way and asks again.
        pub fn start_tick(mut self, tick: u64) -> Self {
            self.departure.tick = tick;
            self
        }

        /// The direction of the unit's last move, so that its first move may be a turn.
        pub fn heading(mut self, heading: Direction) -> Self {
            self.departure.heading = Some(heading);
            self
        }

        /// How many moves the unit has just made in its [`heading`](Self::heading), which alone starts no run.
        pub fn run(mut self, moves: u64) -> Self {
            self.departure.run = moves;
            self
        }

        /// Makes these cells solid for this question alone. Distances to walls and wall riding ignore them.
        pub fn block(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
            self.departure.blocked.extend(cells);
            self
        }
    };
}

/// Asks for the cheapest way from any start to any goal. See [`Solver::route`](crate::Solver::route).
///
/// ```
/// use wallbreak::{Cell, Grid, Query, Rules, Solver};
///
/// let grid = Grid::from_text("....#")?;
/// let next_to_the_wall = Query::new(Cell::new(0, 0), Cell::new(0, 4)).within(1.0);
/// let route = Solver::new().route(&grid, &Rules::new(), &next_to_the_wall)?;
/// assert_eq!(route.path().last(), Some(&Cell::new(0, 3)));
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Query {
    pub(crate) starts: Vec<Cell>,
    pub(crate) goals: Vec<Cell>,
    pub(crate) outside: bool,
    pub(crate) within: f64,
    pub(crate) closest: bool,
    pub(crate) cost_only: bool,
    pub(crate) smooth: bool,
    pub(crate) departure: Departure,
}

impl Query {
    /// From one start to one goal.
    pub fn new(start: Cell, goal: Cell) -> Self {
        Self::many([start], [goal])
    }

    /// From any of the starts to any of the goals.
    pub fn many(starts: impl IntoIterator<Item = Cell>, goals: impl IntoIterator<Item = Cell>) -> Self {
        Self {
            starts: starts.into_iter().collect(),
            goals: goals.into_iter().collect(),
            outside: false,
            within: 0.0,
            closest: false,
            cost_only: false,
            smooth: false,
            departure: Departure::default(),
        }
    }

    /// Makes every cell of the map's edge a goal too.
    pub fn outside(self, outside: bool) -> Self {
        Self { outside, ..self }
    }

    /// Ends on any cell within this distance of a goal, which may then be blocked.
    pub fn within(self, within: f64) -> Self {
        Self { within, ..self }
    }

    /// Where no goal can be reached, ends at the reachable cell that is nearest to one.
    pub fn closest(self, closest: bool) -> Self {
        Self { closest, ..self }
    }

    /// Adds cells that the route must stand on, in this order. The start counts, and one arrival makes all consecutive
    /// stops on its cell. With no goal, the route ends where it makes its last stop.
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Query, Rules, Solver};
    ///
    /// let [west, post, east] = [0, 2, 4].map(|col| Cell::new(0, col));
    /// let patrol = Query::new(post, post).via([west, east]);
    /// assert_eq!(Solver::new().route(&Grid::new(1, 5)?, &Rules::new(), &patrol)?.cost(), 8.0);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn via(mut self, stops: impl IntoIterator<Item = Cell>) -> Self {
        self.departure.via.extend(stops);
        self.departure.via.dedup();
        self
    }

    /// Adds cells that the route must stand on in any order, up to 64 in all. See [`via`](Self::via).
    pub fn visit(mut self, stops: impl IntoIterator<Item = Cell>) -> Self {
        self.departure.visit.extend(stops);
        self.departure.visit.sort_unstable();
        self.departure.visit.dedup();
        self
    }

    /// The cells given to [`via`](Self::via), and then to [`visit`](Self::visit).
    #[doc(hidden)]
    pub fn stops(&self) -> impl Iterator<Item = Cell> {
        self.departure.stops()
    }

    /// Whether it ends on a stop, for lack of a goal.
    pub(crate) fn ends_on_stop(&self) -> bool {
        self.goals.is_empty() && !self.outside
    }

    /// Asks for the status and the cost alone, which saves time and memory. The answer has no path, and so
    /// no breaks.
    pub fn cost_only(self, cost_only: bool) -> Self {
        Self { cost_only, ..self }
    }

    /// Also straightens the path into a line of few [`waypoints`](crate::Route::waypoints). The path and its cost stay
    /// as they are.
    ///
    /// Each segment joins two centres and crosses only floor, by the corner rule where it passes just through a corner:
    /// the strict one, without diagonals. Summing cost × length through the cells that it crosses, the line is never
    /// dearer than the path, nor is it with the factors of slopes and directions. A break, wait, link, gate, door, key,
    /// one-way cell or stop keeps its own steps. No waypoint can be dropped, but the line need not be the shortest.
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Query, Rules, Solver};
    ///
    /// let ends = [Cell::new(0, 0), Cell::new(3, 4)];
    /// let query = Query::new(ends[0], ends[1]).smooth(true);
    /// let route = Solver::new().route(&Grid::new(4, 5)?, &Rules::new(), &query)?;
    /// assert_eq!((route.cost(), route.waypoints(), route.length()), (7.0, &ends[..], Some(5.0)));
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn smooth(self, smooth: bool) -> Self {
        Self { smooth, ..self }
    }

    departure_methods!();
}

/// Asks for the least cost of every cell. See [`Solver::field`](crate::Solver::field).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct FieldQuery {
    pub(crate) sources: Vec<Cell>,
    /// One for each source, or none.
    pub(crate) start_costs: Vec<f64>,
    pub(crate) toward: bool,
    pub(crate) threads: usize,
    pub(crate) outside: bool,
    pub(crate) departure: Departure,
}

impl FieldQuery {
    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        let (sources, start_costs) = (copied(&self.sources)?, copied(&self.start_costs)?);
        Ok(Self { sources, start_costs, departure: self.departure.clone(), ..*self })
    }

    /// Each source, with its start cost.
    pub(crate) fn seeds(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.sources.iter().copied().zip(self.start_costs.iter().copied().chain(std::iter::repeat(0.0)))
    }

    /// The cost of reaching each cell from the nearest of these starts.
    pub fn new(starts: impl IntoIterator<Item = Cell>) -> Self {
        let (sources, (start_costs, departure)) = (starts.into_iter().collect(), Default::default());
        Self { sources, start_costs, toward: false, threads: 1, outside: false, departure }
    }

    /// The cost of a route from each floor cell to the nearest of these goals: what a crowd needs.
    pub fn toward(goals: impl IntoIterator<Item = Cell>) -> Self {
        Self { toward: true, ..Self::new(goals) }
    }

    /// Gives each start or goal, in order, a cost from 0 up that is added to every route of its own.
    ///
    /// ```
    /// use wallbreak::{Cell, FieldQuery, Grid, Rules, Solver};
    ///
    /// let depots = FieldQuery::new([Cell::new(0, 0), Cell::new(0, 4)]).start_costs([0.0, 2.5]);
    /// let field = Solver::new().field(&Grid::new(1, 5)?, &Rules::new(), &depots)?;
    /// assert_eq!(field.to_vec(), [0.0, 1.0, 2.0, 3.0, 2.5]);
    /// assert_eq!(field.allocation()?.get(Cell::new(0, 3)), Some(0));
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn start_costs(self, costs: impl IntoIterator<Item = f64>) -> Self {
        Self { start_costs: costs.into_iter().collect(), ..self }
    }

    /// For a field [`toward`](Self::toward) goals, makes every cell of the map's edge a goal too.
    pub fn outside(self, outside: bool) -> Self {
        Self { outside, ..self }
    }

    /// Uses at most this many threads, the calling one among them, and at most one for each core; 1 by default.
    /// With 0, a map of two million cells or more gets every core. The costs are the same either way.
    ///
    /// It needs the `parallel` feature, and a field that is relaxed in tiles with no budget, state or limit.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The limit on threads for a map. On a small one, they would hardly repay their start.
    pub(crate) fn threads_on(&self, map: &Layers) -> usize {
        if self.threads == 0 && map.cells() < 1 << 21 { 1 } else { self.threads }
    }

    departure_methods!();
}
