//! Where a route ends if it is to come as [close](Query::closest) as it can to goals that it cannot reach.

use super::roster::FIELDS;
use super::{ASK, field};
use crate::board::Feature::{Blocked, Stops, TurnCost};
use crate::board::{Features, Goals, Window, nearest};
use crate::cell::Cell;
use crate::error::Error;
use crate::field::DistanceMap;
use crate::query::Query;
use crate::route::{Route, Status};
use crate::search::access::Access;
use crate::search::{FieldJob, RouteJob};
use crate::work::{Halt, Workspace};

/// The most cells around the goals that are looked through for the nearest one that can be entered.
const NEARBY_CELLS: u64 = 1 << 14;

/// The sets of cells to try in place of the goals, the quickest to find first.
#[derive(Default)]
pub(super) struct StandIns {
    tried: u8,
}

impl StandIns {
    /// The next set, if the last route calls for one. If the search for it is stopped, that route says so.
    #[inline]
    pub fn next(
        &mut self,
        job: RouteJob,
        query: &Query,
        last: &mut Route,
        work: &mut Workspace,
    ) -> Result<Option<Goals>, Error> {
        if last.status != Status::Unreachable || !query.closest || query.ends_on_stop() {
            return Ok(None);
        }
        match self.cells(&job, work) {
            Ok(goals) if goals.is_empty() => Ok(None),
            Ok(goals) => {
                Goals::new(job.board, &Query { goals, ..Query::many([], []) }, &mut work.meter).map(Some)
            }
            Err(halt) => Status::after(halt).map(|status| last.status = status).map(|()| None),
        }
    }

    fn cells(&mut self, job: &RouteJob, work: &mut Workspace) -> Result<Vec<Cell>, Halt> {
        let RouteJob { board, starts, .. } = *job;
        if self.tried == 0
            && board.features.has(Stops)
            && !Access::new(board, starts, None, &mut work.meter)?.has_stops(board)
        {
            return Ok(Vec::new());
        }
        let mut cells = Vec::new();
        while cells.is_empty() && self.tried < 3 {
            cells = match self.tried {
                // These can usually be reached too, and then no field is needed.
                0 => nearest_enterable(job)?,
                // So can the nearest that could be reached without the restrictions, whose field is far quicker.
                tried => nearest_reachable(job, tried == 1, work)?,
            };
            self.tried += 1;
        }
        Ok(cells)
    }
}

/// Of the cells that can be reached, those that are nearest to a goal. With the restrictions lifted, there may be
/// none that are worth a try.
fn nearest_reachable(job: &RouteJob, is_lifted: bool, work: &mut Workspace) -> Result<Vec<Cell>, Halt> {
    const LIFTED: Features = Features::RESTRICTIONS.without(Features::of(&[Blocked]));
    let (mut distances, claimed) = (DistanceMap::default(), work.meter.claimed());
    let answer = if is_lifted {
        let (easier, is_of_use) =
            (job.board.lifting(LIFTED), job.board.features.among(LIFTED) != Features::NONE);
        // A search that knows these rules would read them from the board.
        let searches = FIELDS.iter().filter(|search| is_of_use && !search.supports.has(TurnCost));
        field::by(searches, &FieldJob::new(&easier, job.starts, false), work, &mut distances)
    } else {
        let whole =
            FieldJob { ask_for_field: Some(ASK.field), ..FieldJob::new(job.board, job.starts, false) };
        Some(field::search(&whole, work, &mut distances))
    };
    work.meter.release_to(claimed);
    let Some((_, outcome)) = answer else { return Ok(Vec::new()) };
    outcome?;
    let cells = Window::whole(job.board.layers()).into_cells();
    let cells = nearest(cells.filter(|&cell| distances.get(cell).is_finite()), |cell| {
        job.goals.squared_distance(cell)
    })?;
    Ok(if is_lifted && job.goals.contains(cells[0]) { Vec::new() } else { cells })
}

/// Of the cells that can be entered, those that are nearest to a goal. None if they are goals themselves, or
/// too far out to find quickly.
fn nearest_enterable(&RouteJob { board, goals, .. }: &RouteJob) -> Result<Vec<Cell>, Error> {
    let (spacing, boxes) = (board.spacing(), goals.boxes());
    for reach in
        [1.0, 2.0, 4.0, 8.0, 16.0, 32.0].map(|cells| cells * spacing.sides.into_iter().fold(0.0, f64::max))
    {
        let grown = boxes.iter().map(|cuboid| spacing.around(cuboid, reach));
        if grown.clone().map(|cuboid| cuboid.cells() as u64).sum::<u64>() > NEARBY_CELLS {
            break;
        }
        let open =
            grown.flat_map(|cuboid| cuboid.into_cells(spacing.shape)).filter(|&cell| board.can_enter(cell));
        let cells = nearest(open, |cell| goals.squared_distance(cell))?;
        match cells.first() {
            Some(&cell) if goals.contains(cell) => break,
            Some(&cell) if goals.squared_distance(cell) <= reach * reach => return Ok(cells),
            _ => {}
        }
    }
    Ok(Vec::new())
}
