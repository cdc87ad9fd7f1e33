//! A lower bound on the cost from a cell to the goals, which steers a search (Hart, Nilsson and Raphael 1968).

use crate::board::{Board, Cuboid, Feature, Features, Goals, Window};
use crate::cell::Cell;
use crate::hex::Hex;
use crate::shape::Shape;

const SUPPORTS: Features = Features::WEIGHTED.and(Features::RESTRICTIONS).and(Features::TERRAIN).with(&[
    Feature::HugeCosts,
    Feature::Hexagons,
    Feature::Volume,
    Feature::Links,
]);

/// Up to this many starts of links are looked at one by one.
const FEW_LINKS: usize = 16;

/// The cost of crossing an empty map of the cheapest cells. No move lowers it by more than the move costs.
#[derive(Default)]
pub(crate) struct Heuristic {
    /// Each with the least that a route costs from there on. Empty when there is nothing to steer toward.
    boxes: Vec<(Cuboid, f64)>,
    down: f64,
    across: f64,
    /// What a diagonal move saves over one move down and one across.
    saving: f64,
    hex: Option<Hex>,
    /// In a volume, the greatest of these bounds holds in their place: each is so much for a layer, a row and a column.
    volume: Option<(Shape, Vec<[f64; 3]>)>,
}

impl Heuristic {
    pub fn new(board: &Board, goals: &Goals) -> Self {
        let mut heuristic = Self::between_cells(board);
        if heuristic.down + heuristic.across > 0.0 {
            heuristic.boxes = goals.boxes().into_iter().map(|cuboid| (cuboid, 0.0)).collect();
            heuristic.add_links(board);
        }
        heuristic
    }

    /// One with no goals, for [`between`](Self::between).
    pub fn between_cells(board: &Board) -> Self {
        let [down, across, saving] = board.topology().least_rates();
        if !SUPPORTS.covers(board.features)
            || down + across > 1e290
            || board.layers().is_volume() && board.costliest_move() > 1e290
        {
            return Self::default();
        }
        let volume = board.layers().is_volume().then(|| (board.layers().shape(), voxel_rates(board)));
        Self { boxes: Vec::new(), down, across, saving, hex: board.layers().hex, volume }
    }

    /// A route that takes any link walks to its first one, and then pays for its last and for the walk from there.
    fn add_links(&mut self, board: &Board) {
        let Some(links) = &board.links else { return };
        let hubs = || {
            links.hubs.iter().enumerate().map(|(hub, own)| (hub, own.cost.unwrap_or(board.rules.portal_cost)))
        };
        let onward =
            hubs().flat_map(|(hub, cost)| links.beyond(hub, false).iter().map(move |&to| (to, cost)));
        let rest = onward.map(|(to, cost)| cost + self.at(to)).fold(f64::INFINITY, f64::min);
        let starts = || hubs().flat_map(|(hub, _)| links.beyond(hub, true)).copied();
        let shape = board.layers().shape();
        match starts().nth(FEW_LINKS) {
            Some(_) => self.boxes.push((Cuboid::around(shape, starts()), rest)),
            None => self.boxes.extend(starts().map(|cell| (Cuboid::of(shape, cell), rest))),
        }
    }

    /// Whether it is ever above 0.
    #[inline(always)]
    pub fn steers(&self) -> bool {
        !self.boxes.is_empty()
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> f64 {
        match (self.hex, &self.volume) {
            (None, None) => self.least(|goals| self.crossing(goals.window.gap(cell))),
            (_, Some((shape, _))) => self.within(&Cuboid::of(*shape, cell)),
            (Some(_), _) => self.over(&Window::of(cell)),
        }
    }

    /// The least estimate of any cell in an area of a flat map.
    #[inline(always)]
    pub fn over(&self, area: &Window) -> f64 {
        self.least(|goals| self.between_areas(&goals.window, area))
    }

    /// The same in a volume.
    #[inline(never)]
    pub fn within(&self, area: &Cuboid) -> f64 {
        let rates = self.volume.as_ref().map_or(&[][..], |volume| &volume.1);
        self.least(|goals| {
            let [layers, rows, cols] = goals.gap_to(area).map(|gap| gap as i64 as f64);
            rates.iter().map(|rate| layers * rate[0] + rows * rate[1] + cols * rate[2]).fold(0.0, f64::max)
        })
    }

    /// The bound for a route between two cells of a flat map that takes no link.
    pub fn between(&self, [from, to]: [Cell; 2]) -> f64 {
        self.between_areas(&Window::of(from), &Window::of(to))
    }

    #[inline(always)]
    fn between_areas(&self, one: &Window, other: &Window) -> f64 {
        let Some(hex) = self.hex else { return self.crossing(one.gap_to(other)) };
        // In doubled coordinates, a move goes two along a line of hexagons, or one along it and one to the next.
        let doubled = |Window { rows, cols }: &Window| {
            let [lines, along] = if hex.shoves_rows() { [rows, cols] } else { [cols, rows] };
            let shove = usize::from(hex.is_shoved(Cell::new(rows.start, cols.start)));
            let [least, most] = if lines.len() == 1 { [shove; 2] } else { [0, 1] };
            Window { rows: lines.clone(), cols: 2 * along.start + least..2 * along.end - 1 + most }
        };
        let [lines, along] = doubled(one).gap_to(&doubled(other));
        lines.max((lines + along).div_ceil(2)) as f64 * self.down
    }

    #[inline(always)]
    fn crossing(&self, gap: [usize; 2]) -> f64 {
        let [rows, cols] = gap.map(|gap| gap as i64 as f64);
        rows * self.down + cols * self.across - rows.min(cols) * self.saving
    }

    #[inline(always)]
    fn least(&self, cost: impl Fn(&Cuboid) -> f64) -> f64 {
        self.boxes.iter().map(|(goals, rest)| cost(goals) + rest).reduce(f64::min).unwrap_or(0.0)
    }
}

/// Prices for a layer, a row and a column at which no move is worth more than it costs. Each order of the axes gives one
/// set, by pricing each as high as those before it allow. The greatest is exact for 6 neighbours and for 26.
fn voxel_rates(board: &Board) -> Vec<[f64; 3]> {
    let moves = || {
        board.ways().iter().map(|&way| (way.axes().map(|by| by.abs() as f64), board.topology().length(way)))
    };
    let worth = |rates: [f64; 3], axes: [f64; 3]| (0..3).map(|axis| rates[axis] * axes[axis]).sum::<f64>();
    let greedy = |order: [usize; 3]| {
        order.into_iter().fold([0.0; 3], |mut rates, axis| {
            let room = moves()
                .filter(|(axes, _)| axes[axis] > 0.0)
                .map(|(axes, length)| length - worth(rates, axes));
            rates[axis] = room.fold(f64::INFINITY, f64::min).max(0.0);
            rates
        })
    };
    let mut rates = Vec::from([[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].map(greedy));
    // With 18, a route along all three axes is bound by their even shares.
    let sides = board.rules.voxel_sides();
    let share = moves().map(|(axes, length)| length / worth(sides, axes)).fold(f64::INFINITY, f64::min);
    rates.extend((board.ways().len() == 18).then(|| sides.map(|side| side * share)));
    rates.dedup();
    rates.into_iter().map(|rates| rates.map(|rate| rate * board.costs().min)).collect()
}
