//! The shortest-path forest: how each cell of a field is joined to its source.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::ranks::{Ranks, Step};
use super::{DistanceMap, descent};
use crate::board::{Board, Feature, Features, Window};
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::{collected, push, reserve, zeroed};
use crate::grid::Layers;
use crate::search::FieldJob;
use crate::simd::InstructionSet;
use crate::way::Way;
use crate::work::Meter;

const UNKNOWN: u32 = u32::MAX;

type Steps = Vec<Option<Way>>;
type Jumps = BTreeMap<u32, u32>;

/// For each cell that has a cost, by layer index: the way to the next cell on the way to its nearest source,
/// and that source.
#[derive(Clone, Debug)]
pub(crate) struct Forest {
    steps: Steps,
    /// The next cell of those that go on by a link, and so have no step.
    jumps: Jumps,
    /// The steps by their names, once they are asked for.
    headings: OnceLock<Vec<Option<Direction>>>,
    /// Unless the search gave them, they are found from the steps when one is first asked for.
    sources: OnceLock<Vec<u32>>,
}

impl Forest {
    pub fn new(steps: Steps, jumps: Jumps, sources: Vec<u32>) -> Self {
        Self { steps, jumps, headings: OnceLock::new(), sources: sources.into() }
    }

    /// Whether each cost of a field on this board is a neighbour's plus a move's.
    pub fn can_trace(board: &Board) -> bool {
        const SUPPORTS: Features = Features::WEIGHTED.and(Features::FILTERS).and(Features::TERRAIN).with(&[
            Feature::Hexagons,
            Feature::Volume,
            Feature::Riding,
            Feature::Links,
        ]);
        SUPPORTS.covers(board.features)
    }

    /// Recovers the forest from such costs.
    pub fn trace(job: &FieldJob, values: &DistanceMap, set: InstructionSet) -> Result<Self, Error> {
        let sources = job.roots(values)?;
        let (steps, jumps) =
            match descent::steps(job.board, values, (&sources, job.toward), (set, job.threads))? {
                Some(steps) => (steps, Jumps::new()),
                None => by_ranks(job, values, &sources)?,
            };
        Ok(Self { steps, jumps, headings: OnceLock::new(), sources: OnceLock::new() })
    }

    /// The direction of each cell's step, as the rules name it.
    pub fn headings(&self, map: &Layers) -> Result<&[Option<Direction>], Error> {
        if let Some(headings) = self.headings.get() {
            return Ok(headings);
        }
        let mut named = collected(self.steps.iter().map(|step| step.and_then(Way::direction)))?;
        if let Some(hex) = map.hex {
            (0..)
                .zip(&mut named)
                .for_each(|(at, step)| *step = step.map(|step| hex.heading(map.cell_at(at), step)));
        }
        Ok(self.headings.get_or_init(|| named))
    }

    /// A cell's step, by its layer index.
    #[inline]
    pub fn step(&self, at: usize) -> Option<Way> {
        self.steps[at]
    }

    /// The next cell on the way to a cell's source.
    #[inline]
    pub fn next(&self, map: &Layers, cell: Cell) -> Option<Cell> {
        let jump = || self.jumps.get(&(map.index(cell) as u32)).map(|&next| map.cell_at(next as usize));
        self.steps[map.index(cell)].map(|way| map.beyond(cell, way)).or_else(jump)
    }

    #[inline(always)]
    fn next_index(&self, at: usize, offsets: &[isize; Way::ALL.len()]) -> Option<usize> {
        let jump = || self.jumps.get(&(at as u32)).map(|&next| next as usize);
        self.steps[at].map(|way| at.wrapping_add_signed(offsets[way as usize])).or_else(jump)
    }

    /// The source of a cell that has a cost.
    pub fn source(&self, map: &Layers, cell: Cell) -> Result<Cell, Error> {
        Ok(map.cell_at(self.sources(map)?[map.index(cell)] as usize))
    }

    /// The layer index of each cell's source. It has no meaning for a cell with no cost.
    pub fn sources(&self, map: &Layers) -> Result<&[u32], Error> {
        if let Some(sources) = self.sources.get() {
            return Ok(sources);
        }
        let offsets: [u32; 64] =
            std::array::from_fn(|way| Way::ALL.get(way).map_or(0, |&way| map.index_offset(way) as u32));
        // Pointer jumping (Wyllie 1979). In place, one pass takes in all of a route that runs against it.
        let mut ends: Vec<u32> = zeroed(self.steps.len())?;
        for (at, step) in (0_u32..).zip(&self.steps) {
            let parent = at.wrapping_add(offsets[step.map_or(Way::ALL.len(), |way| way as usize)]);
            ends[at as usize] = parent;
            ends[at as usize] = ends[parent.min(at) as usize];
        }
        self.jumps.iter().for_each(|(&at, &next)| ends[at as usize] = next);
        (0..ends.len()).rev().for_each(|at| ends[at] = ends[ends[at] as usize]);
        // What is left is short, but for routes that turn back and forth. Those are halved as they are followed.
        for at in 0..ends.len() {
            let mut end = ends[ends[at] as usize];
            while ends[end as usize] != end {
                ends[end as usize] = ends[ends[end as usize] as usize];
                end = ends[end as usize];
            }
            ends[at] = end;
        }
        Ok(self.sources.get_or_init(|| ends))
    }

    /// The most breaks of any route, or more if it passes 2^32. A route's first cell counts as entered.
    pub fn most_breaks(&self, map: &Layers) -> Result<u64, Error> {
        let mut own = Vec::new();
        reserve(&mut own, map.cells())?;
        for row in 0..map.rows {
            let cells = (0..map.cols).map(|col| Cell::new(row, col));
            own.extend(cells.map(|cell| u32::from(map.walls.get(cell)) * map.hardness(cell)));
        }
        let add = |count: u32, at: usize| count.saturating_add(own[at]).min(UNKNOWN - 1);
        let counts = self.fold(map, |at| add(0, at), add)?;
        let stepping = counts.iter().zip(&self.steps).map(|(&count, step)| step.map_or(0, |_| count));
        let most = stepping.chain(self.jumps.keys().map(|&at| counts[at as usize])).max();
        Ok(most.filter(|&most| most < UNKNOWN - 1).map_or(u64::MAX, u64::from))
    }

    /// A number for each cell, by layer index: `first` of that where it has no step, and else `next` of the number
    /// that its step leads to.
    fn fold(
        &self,
        map: &Layers,
        first: impl Fn(usize) -> u32,
        next: impl Fn(u32, usize) -> u32,
    ) -> Result<Vec<u32>, Error> {
        let offsets = Way::ALL.map(|way| map.index_offset(way));
        let (mut numbers, mut chain) = (Vec::new(), Vec::new());
        Meter::default().fill(&mut numbers, map.cells(), UNKNOWN)?;
        for mut at in 0..numbers.len() {
            while numbers[at] == UNKNOWN
                && let Some(next) = self.next_index(at, &offsets)
            {
                push(&mut chain, at as u32)?;
                at = next;
            }
            let mut number = if numbers[at] == UNKNOWN { first(at) } else { numbers[at] };
            numbers[at] = number;
            while let Some(at) = chain.pop().map(|at| at as usize) {
                number = next(number, at);
                numbers[at] = number;
            }
        }
        Ok(numbers)
    }
}

/// Finds the steps a cell at a time.
fn by_ranks(job: &FieldJob, values: &DistanceMap, roots: &[Cell]) -> Result<(Steps, Jumps), Error> {
    let (layers, mut steps, mut jumps) = (job.board.layers(), Vec::new(), Jumps::new());
    Meter::default().fill(&mut steps, layers.cells(), None)?;
    let mut note = |cell, (next, way): Step| {
        steps[layers.index(cell)] = way;
        if way.is_none() {
            jumps.insert(layers.index(cell) as u32, layers.index(next) as u32);
        }
    };
    let ranks = Ranks { board: job.board, values, level_moves: &[], toward: job.toward };
    let level_moves = &ranks.find_level_moves(Window::whole(layers).into_cells(), roots, &mut note)?;
    let ranks = Ranks { level_moves, ..ranks };
    let hubs = ranks.hubs()?;
    for cell in (0..level_moves.len()).filter(|&at| level_moves[at] > 0).map(|at| layers.cell_at(at)) {
        ranks.step(cell, |hub| hubs[hub]).into_iter().for_each(|step| note(cell, step));
    }
    Ok((steps, jumps))
}
