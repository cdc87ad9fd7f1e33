//! Each large allocation of each search fails in turn. An abort ends the whole test run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell as Slot;

use wallbreak::{
    Batch, Cell, Diagonal, Error, FieldQuery, Grid, Hex, Limits, Prepare, Query, Rules, Solver, Status,
    Terrain, TreeQuery,
};

/// Smaller requests may be of a fixed size, and are always granted.
const LARGE: usize = 140_000;
const SIDE: usize = 401;
const START: Cell = Cell::new(0, 0);
const GOAL: Cell = Cell::new(SIDE - 1, SIDE - 1);

thread_local! {
    /// The large requests that this thread is granted before one is refused.
    static GRANTED: Slot<Option<usize>> = const { Slot::new(None) };
}

struct Failing;

#[global_allocator]
static ALLOCATOR: Failing = Failing;

#[allow(unsafe_code, reason = "only an allocator can refuse memory")]
// SAFETY: every request is either refused or passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Failing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() >= LARGE
            && GRANTED.replace(GRANTED.get().and_then(|left| left.checked_sub(1))) == Some(0)
        {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promises are those that the system's allocator asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from the system's allocator, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Runs `work` once for each of its large allocations, and refuses that one. It must say so, or do without and
/// come to the same result. Gives the number of refusals.
#[track_caller]
fn each_failing<T: PartialEq + std::fmt::Debug>(
    map: &str,
    work: impl Fn(&Grid) -> Result<T, Error>,
) -> usize {
    // A grid keeps what it has prepared, so each run gets a new one.
    let fresh = || Grid::from_text(map).unwrap();
    let expected = work(&fresh()).map_err(|error| error.to_string());
    let is_last = |&granted: &usize| {
        let grid = fresh();
        GRANTED.set(Some(granted));
        let outcome = work(&grid);
        let is_spared = GRANTED.take().is_some();
        if is_spared || !matches!(outcome, Err(Error::OutOfMemory { .. })) {
            assert_eq!(outcome.map_err(|error| error.to_string()), expected);
        }
        is_spared
    };
    (0..).find(is_last).unwrap()
}

fn map(symbol: impl Fn(usize, usize) -> char) -> String {
    (0..SIDE)
        .flat_map(|row| (0..=SIDE).map(move |col| (row, col)))
        .map(|(row, col)| if col < SIDE { symbol(row, col) } else { '\n' })
        .collect()
}

/// One corridor that winds through half of the map's cells.
fn winding(floor: impl Fn(usize, usize) -> char) -> String {
    let is_open = |row: usize, col| row.is_multiple_of(2) || col == if row % 4 == 1 { SIDE - 1 } else { 0 };
    map(|row, col| if is_open(row, col) { floor(row, col) } else { '#' })
}

fn maps() -> [String; 4] {
    let uneven = |row: usize, col: usize| char::from(b'1' + ((row * 7 + col * col) % 5) as u8);
    [winding(|_, _| '.'), winding(uneven), winding(|_, _| '0'), map(|_, _| '0')]
}

/// Questions that lead the planner to different searches.
fn cases() -> [(String, Rules); 10] {
    let ([plain, uneven, free, open], rules) = (maps(), Rules::new);
    [
        (plain.clone(), rules()),
        (plain.clone(), rules().diagonal(Diagonal::Strict)),
        (plain.clone(), rules().breaks(1)),
        (plain.clone(), rules().ride_walls(true)),
        (plain, rules().avoid_walls(2.0, 1.0)),
        (uneven.clone(), rules()),
        (uneven.clone(), rules().break_cost(900.0)),
        (uneven, rules().turn_cost(2.0)),
        (free, rules()),
        (open, rules()),
    ]
}

#[test]
fn a_route_that_runs_short_says_so() {
    let refusals =
        cases().map(|(map, rules)| each_failing(&map, |grid| Ok(grid.route(START, GOAL, &rules)?.cost())));
    // The route over open ground is short.
    assert!(refusals[..9].iter().all(|&count| count > 0), "{refusals:?}");
    let (rules, query) = (Rules::new(), Query::new(START, GOAL));
    let general = |grid: &Grid| Ok(Solver::new().general_only().route(grid, &rules, &query)?.cost());
    assert!(each_failing(&maps()[0], general) > 0);

    let prepared = |grid: &Grid| {
        Ok(Batch::new(grid, &rules).prepare(Prepare::Always).costs(&[(START, GOAL)])?.into_vec())
    };
    let pillars = map(|row, col| if row % 6 == 1 && col % 6 == row % 5 { '#' } else { '.' });
    assert!(each_failing(&pillars, prepared) > 0);
    // A hierarchy, of a corner of the map that is quick to prepare.
    let corner =
        map(|row, col| if row.max(col) < 60 { char::from(b'1' + (row * col % 5) as u8) } else { '*' });
    assert!(each_failing(&corner, prepared) > 2);
}

#[test]
fn a_level_that_runs_short_says_so() {
    let ([_, uneven, ..], rules) = (maps(), Rules::new);
    let cells = [(Cell::new(0, 9), "key:a"), (Cell::new(2, 9), "door:a"), (Cell::new(4, 9), "zone:z")];
    for rules in [
        rules(),
        rules().hex(Hex::OddR),
        rules().max_straight(30),
        rules().footprint(1, 1),
        rules().breaks(1),
    ] {
        let rules = rules.zone("z", Terrain::FLOOR);
        let refusals = each_failing(&uneven, |grid| {
            let mut grid = grid.clone();
            cells.iter().try_for_each(|&(cell, meaning)| grid.set(cell, meaning.parse()?))?;
            grid.set_fence(Cell::new(6, 9), Cell::new(6, 10), true)?;
            grid.set_link(Cell::new(6, 9), Cell::new(6, 10), 1.0)?;
            let query = Query::new(START, GOAL).visit([Cell::new(8, 0)]);
            Ok(Solver::new().route(&grid, &rules, &query)?.cost())
        });
        assert!(refusals > 0);
    }
}

#[test]
fn a_field_that_runs_short_says_so() {
    for (map, rules) in cases() {
        let refusals = each_failing(&map, |grid| {
            let field = Solver::new().field(grid, &rules, &FieldQuery::toward([GOAL]))?;
            Ok((field.source(START)?, field.route(START)?.cost(), field.directions()?.len()))
        });
        assert!(refusals > 0);
    }
}

#[test]
fn a_flow_or_a_connection_that_runs_short_says_so() {
    let refusals = each_failing(&maps()[1], |grid| {
        let (mut grid, rules) = (grid.clone(), Rules::new());
        let mut flow = grid.flow([GOAL], &rules)?;
        let cut = grid.would_cut(&[Cell::new(200, 9)], &[START], &[GOAL], &rules)?;
        grid.set(Cell::new(200, 9), Terrain::WALL)?;
        Ok((flow.update(&grid)?.len(), flow.step(START)?, cut, grid.connected(START, GOAL, &rules)?))
    });
    assert!(refusals > 4);
}

#[test]
fn an_edit_copies_the_map_for_a_field_but_not_for_flows() {
    let (mut grid, rules) =
        (Grid::from_text(&map(|_, col| if col == 0 { '2' } else { '.' })).unwrap(), Rules::new());
    let mut flows = [START, GOAL].map(|goal| grid.flow([goal], &rules).unwrap());
    GRANTED.set(Some(0));
    grid.set(Cell::new(200, 200), Terrain::WALL).unwrap();
    assert_eq!(flows.each_mut().map(|flow| flow.update(&grid).map(|changed| changed.len())), [Ok(1), Ok(1)]);
    assert_eq!(GRANTED.take(), Some(0));

    let _field = grid.field(START, &rules).unwrap();
    GRANTED.set(Some(0));
    assert!(matches!(grid.set(GOAL, Terrain::WALL), Err(Error::OutOfMemory { .. })));
}

#[test]
fn a_tree_that_runs_short_says_so() {
    let terminals = [START, GOAL, Cell::new(200, 7), Cell::new(100, 300), Cell::new(300, 90)];
    for (map, count) in maps().iter().zip([3, 4, 2, 5]) {
        let query = TreeQuery::new(terminals[..count].iter().copied());
        assert!(each_failing(map, |grid| Ok(Solver::new().connect(grid, &query)?.cost())) > 0);
    }
}

#[test]
fn clearance_obeys_the_limits() {
    let (grid, query) = (Grid::new(SIDE, SIDE).unwrap(), Query::new(START, START));
    let solver = |limits| Solver::new().limits(limits);
    for rules in [Rules::new().radius(2.0), Rules::new().avoid_walls(2.0, 1.0)] {
        let small =
            solver(Limits::new().max_memory(SIDE as u64 * SIDE as u64 / 8)).route(&grid, &rules, &query);
        assert!(matches!(small, Err(Error::MemoryLimit { .. })));

        let cancelled = Limits::new().cancel_when(|| true);
        let route = solver(cancelled.clone()).route(&grid, &rules, &query).unwrap();
        let field = solver(cancelled.clone()).field(&grid, &rules, &FieldQuery::new([START])).unwrap();
        let costs = Batch::new(&grid, &rules).limits(cancelled).costs(&[(START, GOAL)]).unwrap();
        assert_eq!([route.status(), field.status(), costs.status()], [Status::Cancelled; 3]);
        assert_eq!([route.search(), field.search()], ["none"; 2]);

        // The grid keeps it for later questions, so it is no part of this one's work.
        let route = solver(Limits::new().max_work(1000)).route(&grid, &rules, &query).unwrap();
        assert_eq!(route.status(), Status::Found);
    }
}
