//! One search, level by level: level `n` is all that costs exactly `n` to reach.
//!
//! A visit to a tile takes the seeds that its neighbours left there, spreads them by free moves until nothing
//! changes, and leaves seeds around itself: for this level where the move is free, and for the next one where
//! it is paid. Tiles are made as the search comes near them, so it costs what it explores.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::ground::{Bits, Ground, TILE_COLS, TILE_ROWS, any, corner_of};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::reserve;
use crate::search::slack_list::SlackList;
use crate::simd::{InstructionSet, vectorized};
use crate::work::{Halt, Meter};

/// The work that a visit counts as.
const VISIT_WORK: usize = 4;
/// Aligned vectors grow by copying, so room for this many tiles is set aside at once. It is free until used.
const FIRST_ROOM: usize = 1 << 12;

/// Which of a move's two cells must be free for the move to be.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum FreeMove {
    #[default]
    Entering,
    Leaving,
    Between,
}

impl FreeMove {
    /// The same rule, for a search that runs against the moves.
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Entering => Self::Leaving,
            Self::Leaving => Self::Entering,
            Self::Between => Self::Between,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// Open cells that the search has not reached.
    unseen: Bits,
    pub free: Bits,
    /// For even levels, then for odd ones.
    seeds: [Bits; 2],
    /// Bit 0 if it is queued for an even level, and bit 1 for an odd one.
    queued: u32,
    /// The tiles to the north, south, west and east, once it has been visited.
    around: Option<[u32; 4]>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TileLinks {
    pub corner: Cell,
    place: u32,
    /// One more than the number of its last entry in the log, or 0.
    pub last_visit: u32,
}

/// An entry in the log: the cells that one visit reached.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub cells: Bits,
    pub tile: u32,
    pub level: u32,
    /// The tile's `last_visit` before this one.
    pub earlier: u32,
}

#[derive(Default)]
pub(super) struct Bfs {
    /// For each place on the map, the number of its tile. Tile 0 is closed, and stands for all that are not
    /// made yet or lie off the map.
    directory: Vec<u32>,
    pub tiles: Vec<Tile>,
    pub links: Vec<TileLinks>,
    /// Tile numbers: for even levels, then for odd ones.
    queues: [SlackList<u32>; 2],
    pub log: Vec<Visit>,
    keeps_log: bool,
    pub free_move: FreeMove,
    /// The level that is being filled, or that was last.
    pub level: u32,
    /// How many visits it has made.
    pub visits: usize,
}

impl Bfs {
    pub fn reset(
        &mut self,
        ground: &Ground,
        free_move: FreeMove,
        keeps_log: bool,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.links.drain(..).for_each(|links| self.directory[links.place as usize] = 0);
        meter.at_least(&mut self.directory, ground.tiles())?;
        self.tiles.clear();
        self.log.clear();
        self.queues.iter_mut().for_each(|queue| queue.len = 0);
        (self.free_move, self.keeps_log, self.level, self.visits) = (free_move, keeps_log, 0, 0);
        let room = ground.tiles().min(FIRST_ROOM) + 1;
        reserve(&mut self.tiles, room)?;
        reserve(&mut self.links, room)?;
        reserve(&mut self.log, if keeps_log { 8 * room } else { 0 })?;
        self.tiles.push(Tile::default());
        self.links.push(TileLinks::default());
        Ok(())
    }

    /// Starts level 0 from a cell on the map too, if it is open.
    pub fn seed(&mut self, ground: &Ground, cell: Cell, meter: &mut Meter) -> Result<(), Error> {
        self.seed_tile(ground, corner_of(cell), &Bits::of(cell), meter)
    }

    /// Starts level 0 from the open cells of the map's edge too.
    pub fn seed_edge(&mut self, ground: &Ground, meter: &mut Meter) -> Result<(), Error> {
        let last = Cell::new(ground.layers.rows - 1, ground.layers.cols - 1);
        let last_corner = corner_of(last);
        for row in (0..=last.row).step_by(TILE_ROWS) {
            let is_full_row = row == 0 || row == last_corner.row;
            let step = if is_full_row { TILE_COLS } else { last_corner.col.max(TILE_COLS) };
            for col in (0..=last.col).step_by(step) {
                let sides = u32::from(col == 0) | u32::from(col == last_corner.col) << (last.col % TILE_COLS);
                let line = |lane| if row + lane == 0 || row + lane == last.row { u32::MAX } else { sides };
                self.seed_tile(ground, Cell::new(row, col), &Bits(std::array::from_fn(line)), meter)?;
            }
        }
        Ok(())
    }

    fn seed_tile(
        &mut self,
        ground: &Ground,
        corner: Cell,
        cells: &Bits,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let number = self.make_tile(ground, corner, meter)?;
        let Tile { unseen, seeds: [seeds, _], queued, .. } = &mut self.tiles[number as usize];
        (0..TILE_ROWS).for_each(|row| seeds.0[row] |= cells.0[row] & unseen.0[row]);
        self.queues[0].room(8, meter)?[0] = number;
        self.queues[0].len += usize::from(std::mem::replace(queued, 1) == 0);
        Ok(())
    }

    /// The number of the tile at a cell on the map, or 0 if the search has not come near.
    #[inline(always)]
    pub fn tile_at(&self, ground: &Ground, cell: Cell) -> usize {
        self.directory[ground.place(cell)] as usize
    }

    /// How many tiles the next level starts from. With none, the search is over.
    pub fn front(&self) -> usize {
        self.queues[(self.level as usize + 1) % 2].len
    }

    /// Fills the current level, and returns the first cell found that `other` has reached or starts from.
    pub fn run_level(
        &mut self,
        ground: &Ground,
        other: &Self,
        stop: Stop,
        set: InstructionSet,
        meter: &mut Meter,
    ) -> Result<Option<Cell>, Halt> {
        match self.level % 2 {
            0 => vectorized!(set, simd => self.visit_all::<_, 0>(simd, ground, other, stop, meter)),
            _ => vectorized!(set, simd => self.visit_all::<_, 1>(simd, ground, other, stop, meter)),
        }
    }

    #[inline(always)]
    fn visit_all<S: Simd, const NOW: usize>(
        &mut self,
        simd: S,
        ground: &Ground,
        other: &Self,
        stop: Stop,
        meter: &mut Meter,
    ) -> Result<Option<Cell>, Halt> {
        let all_if = |rule| u32x16::splat(simd, if self.free_move == rule { u32::MAX } else { 0 });
        let any_cell = [all_if(FreeMove::Entering), all_if(FreeMove::Leaving)];
        let (mut meeting, mut head) = (None, 0);
        while head < self.queues[NOW].len && self.visits < stop.after_visits {
            let number = self.queues[NOW].buffer[head] as usize;
            head += 1;
            self.visits += 1;
            meter.spend(VISIT_WORK)?;
            let Some(reached) = self.visit::<S, NOW>(any_cell, ground, number, meter)? else { continue };
            let links = &mut self.links[number];
            if self.keeps_log {
                meter.claim::<Visit>(1)?;
                reserve(&mut self.log, 1)?;
                let cells = Bits(reached.to_array());
                self.log.push(Visit {
                    cells,
                    tile: number as u32,
                    level: self.level,
                    earlier: links.last_visit,
                });
                links.last_visit = self.log.len() as u32;
            }
            let theirs = other.directory[links.place as usize] as usize;
            if theirs != 0 && meeting.is_none() {
                let Tile { unseen, seeds, .. } = &other.tiles[theirs];
                let shared = reached & (!unseen.load(simd) | seeds[other.level as usize % 2].load(simd));
                if any(shared) {
                    meeting = Bits(shared.to_array()).first(links.corner);
                    if stop.on_meeting {
                        break;
                    }
                }
            }
        }
        self.queues[NOW].len = 0;
        Ok(meeting)
    }

    /// Spreads a tile's seeds, and returns the cells that are newly reached, if there are any. The two masks
    /// are full where a free move may leave any cell, and enter any cell.
    #[inline(always)]
    fn visit<S: Simd, const NOW: usize>(
        &mut self,
        [from_any, to_any]: [u32x16<S>; 2],
        ground: &Ground,
        number: usize,
        meter: &mut Meter,
    ) -> Result<Option<u32x16<S>>, Error> {
        let (simd, now, next) = (from_any.simd, NOW, 1 - NOW);
        let around = match self.tiles[number].around {
            Some(around) => around,
            None => self.make_neighbours(ground, number, meter)?,
        };
        let [even, odd] = &mut self.queues;
        let (this_level, next_level) = if now == 0 { (even, odd) } else { (odd, even) };
        let (this_room, next_room) = (this_level.room(8, meter)?, next_level.room(8, meter)?);
        let tiles = &mut self.tiles[..];
        let tile = &mut tiles[number];
        tile.queued &= !(1 << now);
        let (unseen, free) = (tile.unseen.load(simd), tile.free.load(simd));
        let mut reached = tile.seeds[now].load(simd) & unseen;
        tile.seeds[now].store(u32x16::splat(simd, 0));
        if !any(reached) {
            return Ok(None);
        }
        let (from, room) = (free | from_any, unseen & free);
        // Whatever this adds is free, and so can be left for nothing under every rule.
        let mut spread = reached & from;
        loop {
            // Two steps for each test, as the test is the costlier part.
            let once = spread | beside(spread) & room;
            spread = once | beside(once) & room;
            if !any(spread ^ once) {
                break;
            }
        }
        reached |= spread | beside(spread) & unseen & to_any;
        let unseen = unseen & !reached;
        let paid = beside(reached) & unseen;
        tile.unseen.store(unseen);
        tile.seeds[next].store(tile.seeds[next].load(simd) | paid);

        let stays = u32::from(any(paid));
        next_room[0] = number as u32;
        let (mut this_count, mut next_count) = (0, (stays & !(tile.queued >> next)) as usize);
        tile.queued |= stays << next;

        let (all_moves, free_moves) = (across_sides(reached), across_sides(reached & from));
        for side in 0..4 {
            let neighbour = around[side];
            let tile = &mut tiles[neighbour as usize];
            let unseen = tile.unseen.load(simd);
            let free = free_moves[side] & unseen & (tile.free.load(simd) | to_any);
            let paid = all_moves[side] & unseen & !free;
            tile.seeds[now].store(tile.seeds[now].load(simd) | free);
            tile.seeds[next].store(tile.seeds[next].load(simd) | paid);
            let (has_free, has_paid) = (u32::from(any(free)), u32::from(any(paid)));
            (this_room[this_count], next_room[next_count]) = (neighbour, neighbour);
            this_count += (has_free & !(tile.queued >> now)) as usize;
            next_count += (has_paid & !(tile.queued >> next)) as usize;
            tile.queued |= has_free << now | has_paid << next;
        }
        this_level.len += this_count;
        next_level.len += next_count;
        Ok(Some(reached))
    }

    #[inline(never)]
    fn make_neighbours(
        &mut self,
        ground: &Ground,
        number: usize,
        meter: &mut Meter,
    ) -> Result<[u32; 4], Error> {
        let Cell { row, col } = self.links[number].corner;
        let corners = [
            Cell::new(row.wrapping_sub(TILE_ROWS), col),
            Cell::new(row + TILE_ROWS, col),
            Cell::new(row, col.wrapping_sub(TILE_COLS)),
            Cell::new(row, col + TILE_COLS),
        ];
        let mut around = [0; 4];
        for (neighbour, corner) in around.iter_mut().zip(corners) {
            if ground.layers.contains(corner) {
                *neighbour = self.make_tile(ground, corner, meter)?;
            }
        }
        self.tiles[number].around = Some(around);
        Ok(around)
    }

    #[inline]
    fn make_tile(&mut self, ground: &Ground, corner: Cell, meter: &mut Meter) -> Result<u32, Error> {
        let place = ground.place(corner);
        if self.directory[place] == 0 {
            meter.claim::<(Tile, TileLinks)>(1)?;
            reserve(&mut self.tiles, 1)?;
            reserve(&mut self.links, 1)?;
            let (unseen, free) = ground.tile(corner);
            self.directory[place] = self.tiles.len() as u32;
            self.tiles.push(Tile { unseen, free, ..Tile::default() });
            self.links.push(TileLinks { corner, place: place as u32, ..TileLinks::default() });
        }
        Ok(self.directory[place])
    }
}

/// When a level is left unfinished, after which its search cannot go on.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub on_meeting: bool,
    pub after_visits: usize,
}

/// The cells of a tile that share a side with one of these.
#[inline(always)]
fn beside<S: Simd>(cells: u32x16<S>) -> u32x16<S> {
    cells << 1 | cells >> 1 | cells.slide::<1>(0) | u32x16::splat(cells.simd, 0).slide::<15>(cells)
}

/// The same, in the tiles to the north, south, west and east.
#[inline(always)]
fn across_sides<S: Simd>(cells: u32x16<S>) -> [u32x16<S>; 4] {
    [u32x16::splat(cells.simd, 0).slide::<1>(cells), cells.slide::<15>(0), cells << 31, cells >> 31]
}
