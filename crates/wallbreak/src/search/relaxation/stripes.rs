//! One field on several threads. The map is cut into stripes of rows, which are dealt out in turn.
//!
//! Each thread settles the tiles of its own stripes. No tile crosses a seam: a cell beside one that is lowered is
//! posted to the thread beyond, which takes the steps across. The fixed point is the same in any order, so the
//! costs are too. Threads keep roughly in step, as one that ran ahead would only have its work undone.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::{mem, thread};

use super::active::ActiveTiles;
use super::tiles::{self, Kernel, SIDE, side_for};
use crate::board::{Board, Feature, Features, Window};
use crate::cell::{Cell, Direction};
use crate::fallible::push;
use crate::field::{BLOCK_CELLS, Cost, ViewMut};
use crate::grid::ones;
use crate::search::FieldJob;
use crate::search::dijkstra::{Steps, StoppingBound};
use crate::threads::{self, lock};
use crate::work::{Halt, Meter};

const SUPPORTS: Features =
    super::SUPPORTS.without(Features::of(&[Feature::MaxCost, Feature::Until, Feature::Links]));
/// A thread may be this far ahead of the slowest, in the bits of a tile's key: about a hundredth of the cost.
const LEAD: u32 = 1 << 14;

/// The rows of a stripe: a whole number of tiles, and of the distance map's blocks.
const fn height<T>() -> usize {
    if side_for::<T>() == SIDE { 17 * 15 + 1 } else { 41 * 7 + 1 }
}

/// The threads that a job should run on.
pub(super) fn threads_for<T>(job: &FieldJob, meter: &Meter) -> usize {
    // How the work adds up would differ from run to run.
    let suits = SUPPORTS.covers(job.features()) && meter.limits.work == u64::MAX;
    if suits { threads::count(job.board.layers().rows.div_ceil(height::<T>()), job.threads) } else { 1 }
}

/// Keeps what one thread writes often off the cache lines that the others write.
#[derive(Default)]
#[repr(align(128))]
struct Signals {
    /// About the key of its tile in hand, or the greatest of all if it has none.
    key: AtomicU32,
    has_mail: AtomicBool,
}

struct Mail {
    /// For each thread, cells beside its stripes and their new costs.
    boxes: Vec<Vec<(Cell, f64)>>,
    /// The threads that have tiles to settle.
    busy: usize,
}

struct Team<'a> {
    board: &'a Board<'a>,
    sources: &'a [Cell],
    start_costs: &'a [f64],
    steps: &'a Steps<'a>,
    signals: Vec<Signals>,
    mail: Mutex<Mail>,
    is_stopped: AtomicBool,
}

/// As [`tiles::settle`], on a blank distance map, with a copy of the kernel for each thread.
pub(super) fn settle<T: Cost + Send>(
    job: &FieldJob,
    steps: &Steps,
    meter: &mut Meter,
    view: ViewMut<T>,
    kernels: Vec<Box<dyn Kernel<T> + Send + '_>>,
) -> Result<bool, Halt> {
    let count = kernels.len();
    let mail = Mutex::new(Mail { boxes: vec![Vec::new(); count], busy: count });
    let signals = (0..count).map(|_| Signals::default()).collect();
    let team = &Team {
        board: job.board,
        sources: job.sources,
        start_costs: job.start_costs,
        steps,
        signals,
        mail,
        is_stopped: false.into(),
    };
    meter.claim::<u32>(count * steps.layers.cells() / (side_for::<T>() - 1).pow(2))?;
    view.in_stripes(height::<T>(), |stripes| {
        let worker = |(number, kernel)| {
            let (stripes, active, outbox, posted) = Default::default();
            Worker {
                team,
                number,
                kernel,
                stripes,
                active,
                outbox,
                posted,
                stop: StoppingBound::new(job.board, None, false),
            }
        };
        let mut workers: Vec<_> = kernels.into_iter().enumerate().map(worker).collect();
        stripes.into_iter().enumerate().for_each(|(at, stripe)| workers[at % count].stripes.push(stripe));
        thread::scope(|scope| {
            // Only this thread asks whether to cancel.
            let first = workers.remove(0);
            let spawn = |worker| {
                thread::Builder::new().spawn_scoped(scope, || Worker::run(worker, &mut Meter::default()))
            };
            let others: Vec<_> = workers.into_iter().map(spawn).collect();
            team.is_stopped.fetch_or(others.iter().any(Result::is_err), Relaxed);
            let outcome = first.run(meter);
            let join = |other: thread::ScopedJoinHandle<_>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            others.into_iter().flatten().map(join).fold(outcome, Result::and)
        })
    })??;
    Ok(!team.is_stopped.load(Relaxed))
}

struct Worker<'a, T> {
    team: &'a Team<'a>,
    number: usize,
    kernel: Box<dyn Kernel<T> + Send + 'a>,
    stripes: Vec<ViewMut<'a, T>>,
    /// Its tiles are numbered as if the two rows beside each seam were one.
    active: ActiveTiles,
    stop: StoppingBound<'a>,
    outbox: Vec<(Cell, f64)>,
    /// The costs that were last posted for the first and last row of each stripe.
    posted: Vec<T>,
}

/// If one thread ends early, even by a panic, the others must not wait for it.
struct StopUnlessDone<'a>(&'a AtomicBool, bool);

impl Drop for StopUnlessDone<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(!self.1, Relaxed);
    }
}

impl<T: Cost> Worker<'_, T> {
    const HEIGHT: usize = height::<T>();

    fn run(mut self, meter: &mut Meter) -> Result<(), Halt> {
        let (team, side) = (self.team, side_for::<T>());
        let mut guard = StopUnlessDone(&team.is_stopped, false);
        self.active.reset(team.steps, side, &[], &self.stop, meter)?;
        meter.fill(&mut self.posted, 2 * self.stripes.len() * self.stripes[0].stride(), T::NONE)?;
        for (at, &source) in team.sources.iter().enumerate() {
            self.offer(source, team.start_costs.get(at).copied().unwrap_or(0.0), meter)?;
        }
        let mut vectors = 0;
        while !team.is_stopped.load(Relaxed) {
            self.exchange(meter)?;
            let Some(tile) = self.active.next(f64::INFINITY) else {
                guard.1 = self.wait_for_mail(meter)?;
                if guard.1 {
                    break;
                }
                continue;
            };
            self.keep_in_step(meter)?;
            let sweeps = self.visit(tile, meter)?;
            meter.spend(sweeps * side)?;
            vectors += tiles::vectors_of(sweeps, side);
            let opened = self.stripes.iter().map(ViewMut::opened).sum();
            meter.reached = opened * team.signals.len() * BLOCK_CELLS;
            if vectors > tiles::allowance(opened) {
                break;
            }
        }
        Ok(())
    }

    /// Waits while it is too far ahead. Each signal moves a cache line between cores, so none is sent or read until
    /// the key has moved on by a fair part of the lead.
    fn keep_in_step(&self, meter: &mut Meter) -> Result<(), Halt> {
        let (Team { signals, is_stopped, .. }, key) = (self.team, self.active.queue.last_key);
        if signals[self.number].key.load(Relaxed).abs_diff(key) < LEAD / 4 {
            return Ok(());
        }
        signals[self.number].key.store(key, Relaxed);
        let is_ahead = || signals.iter().any(|other| other.key.load(Relaxed).saturating_add(LEAD) < key);
        while is_ahead() && !is_stopped.load(Relaxed) {
            meter.spend(SIDE)?;
            thread::yield_now();
        }
        Ok(())
    }

    fn corner(&self, tile: Cell) -> Cell {
        let Cell { row, col } = self.active.corner(tile);
        Cell::new(row + row / (Self::HEIGHT - 1), col)
    }

    /// The stripe that holds a row, if it is one of this thread's, and the row's place in it.
    fn stripe_of(&self, row: usize) -> Option<(usize, usize)> {
        let (stripe, count) = (row / Self::HEIGHT, self.team.signals.len());
        let is_own = stripe % count == self.number && row < self.team.steps.layers.rows;
        is_own.then_some((stripe / count, row % Self::HEIGHT))
    }

    /// Settles a tile, if it is one of this thread's, and gives the sweeps that took.
    fn visit(&mut self, tile: Cell, meter: &mut Meter) -> Result<usize, Halt> {
        if let Some(next) = self.active.guess().map(|next| self.corner(next))
            && let Some((stripe, top)) = self.stripe_of(next.row)
        {
            tiles::fetch_tile(self.team.steps.layers, next, &self.stripes[stripe], top);
        }
        let (corner @ Cell { col, .. }, side) = (self.corner(tile), side_for::<T>());
        let Some((stripe, top)) = self.stripe_of(corner.row) else { return Ok(0) };
        let view = &mut self.stripes[stripe];
        view.open_window(&Window { rows: top..top + side, cols: col..col + side });
        let stride = view.stride();
        let costs = &mut view.costs[top * stride + col..];
        let settled = self.kernel.settle(corner, costs, stride).ok_or(Halt::GaveUp)?;
        if top == 0 || top + side == Self::HEIGHT {
            let (seam, row) = if top == 0 { (2 * stripe, 0) } else { (2 * stripe + 1, side - 1) };
            let posted = &mut self.posted[seam * stride + col..][..side];
            for ((col, posted), &cost) in (col..).zip(posted).zip(&costs[row * stride..]) {
                if cost < *posted {
                    *posted = cost;
                    push(&mut self.outbox, (Cell::new(corner.row + row, col), cost.to_float()))?;
                }
            }
        }
        self.active.tell(tile, &settled.keys, self.team.steps.ways, &self.stop, meter)?;
        Ok(settled.sweeps)
    }

    /// Lowers a cell to a cost, if it is one of this thread's.
    fn offer(&mut self, cell: Cell, cost: f64, meter: &mut Meter) -> Result<(), Halt> {
        let Some((stripe, row)) = self.stripe_of(cell.row) else { return Ok(()) };
        let known = self.stripes[stripe].entry(Cell::new(row, cell.col));
        if T::at_most(cost) < *known {
            *known = T::at_most(cost);
            self.active.wake_holders(
                Cell::new(cell.row - cell.row / Self::HEIGHT, cell.col),
                cost,
                &self.stop,
                meter,
            )?;
        }
        Ok(())
    }

    /// Posts the outbox and takes the steps from what has come.
    fn exchange(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let Team { board, steps, signals, mail, .. } = self.team;
        if !self.outbox.is_empty() || signals[self.number].has_mail.load(Relaxed) {
            let mut mail = lock(mail);
            for (cell, cost) in self.outbox.drain(..) {
                let beyond =
                    if cell.row % Self::HEIGHT == 0 { cell.row.saturating_sub(1) } else { cell.row + 1 };
                let owner = beyond / Self::HEIGHT % signals.len();
                push(&mut mail.boxes[owner], (cell, cost))?;
                signals[owner].has_mail.store(true, Relaxed);
            }
            signals[self.number].has_mail.store(false, Relaxed);
            let letters = mem::take(&mut mail.boxes[self.number]);
            drop(mail);
            for (known, cost) in letters {
                for way in ones(board.topology().onward(known, steps.toward)) {
                    let next = known.step(Direction::ALL[way]);
                    if next.row / Self::HEIGHT != known.row / Self::HEIGHT {
                        self.offer(next, cost + steps.price(known, next, way), meter)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Waits with no tile to settle, and says whether that is so for all threads, for good.
    fn wait_for_mail(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        let Team { signals, mail, is_stopped, .. } = self.team;
        signals[self.number].key.store(u32::MAX, Relaxed);
        lock(mail).busy -= 1;
        while !is_stopped.load(Relaxed) {
            let mut mail = lock(mail);
            if !mail.boxes[self.number].is_empty() {
                mail.busy += 1;
                break;
            } else if mail.busy == 0 && mail.boxes.iter().all(Vec::is_empty) {
                return Ok(true);
            }
            drop(mail);
            meter.spend(SIDE)?;
            thread::yield_now();
        }
        self.active.queue.rewind();
        Ok(false)
    }
}
