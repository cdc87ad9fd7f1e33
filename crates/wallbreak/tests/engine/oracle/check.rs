//! Holds the engine's answers against the naive solver's, on every instruction set.

use std::io::Write;
use std::sync::Once;

use wallbreak::{Cell, Error, Field, Grid, InstructionSet, Route, Solver, Status};

use super::naive::{Best, Front, Walk, World};
use super::{Case, Tile};

/// Fails with a message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}

/// A solver for each instruction set that this processor has.
pub fn solvers() -> Vec<Solver> {
    static ANNOUNCE: Once = Once::new();
    let sets = InstructionSet::available();
    ANNOUNCE.call_once(|| {
        let names: Vec<_> = sets.iter().map(|set| set.name()).collect();
        // Unlike `eprintln!`, this is shown when the test passes.
        writeln!(std::io::stderr(), "testing on the instruction sets: {}", names.join(", ")).ok();
    });
    sets.into_iter().map(|set| Solver::new().instruction_set(set)).collect()
}

/// What any solver claims of a route.
#[derive(Clone, Debug)]
pub struct Claim {
    pub status: Status,
    pub path: Vec<Cell>,
    pub walk: Walk,
    pub tradeoff: Front,
}

impl From<&Route> for Claim {
    fn from(route: &Route) -> Self {
        Self {
            status: route.status(),
            path: route.path().to_vec(),
            walk: Walk { cost: route.cost(), breaks: route.breaks(), broken: route.broken().to_vec() },
            tradeoff: route.tradeoff().iter().map(|entry| (entry.breaks, entry.cost)).collect(),
        }
    }
}

/// Judges claims about one case.
pub struct Judge<'a> {
    case: &'a Case,
    pub world: World<'a>,
    tolerance: f64,
}

impl<'a> Judge<'a> {
    pub fn new(case: &'a Case) -> Self {
        let world = World::new(case);
        Self { case, tolerance: if world.is_exact() { 0.0 } else { 1e-9 }, world }
    }

    pub fn same(&self, a: f64, b: f64) -> bool {
        a == b || (a - b).abs() <= self.tolerance * a.min(b)
    }

    /// The path is legal, and as good as `best`, a pair of breaks and cost.
    fn path(&self, path: &[Cell], best: (u64, f64)) -> Result<Walk, String> {
        let walk = self.world.walk(path)?;
        ensure!(self.same(walk.cost, best.1), "the path costs {}, not {}", walk.cost, best.1);
        ensure!(!self.case.mix.fewest_breaks || walk.breaks == best.0, "{} breaks would do", best.0);
        Ok(walk)
    }

    fn totals(&self, claim: &Claim, best: (u64, f64)) -> Result<(), String> {
        let walk = self.path(&claim.path, best)?;
        ensure!(self.same(claim.walk.cost, best.1), "the cost is {}", best.1);
        ensure!((walk.breaks, &walk.broken) == (claim.walk.breaks, &claim.walk.broken), "it is {walk:?}");
        Ok(())
    }

    pub fn route(&self, best: &Best, claim: &Claim) -> Result<(), String> {
        ensure!(claim.status == best.status, "the answer is {best:?}");
        let front = if self.case.mix.tradeoff { &best.front[..] } else { &[] };
        let agree = front.iter().zip(&claim.tradeoff).all(|(a, b)| a.0 == b.0 && self.same(a.1, b.1));
        ensure!(agree && front.len() == claim.tradeoff.len(), "the tradeoff is {front:?}");
        if best.status == Status::Unreachable {
            ensure!(claim.walk.cost == f64::INFINITY && claim.path.is_empty(), "there is no route");
            return Ok(());
        }
        self.totals(claim, best.choice)?;
        ensure!(self.world.starts().unwrap().contains(&claim.path[0]), "the path begins at no start");
        ensure!(best.ends.contains(claim.path.last().unwrap()), "the path must end in {:?}", best.ends);
        Ok(())
    }

    /// The engine's own checker agrees with a route that is right.
    fn replay(&self, grid: &Grid, route: &Route) -> Result<(), String> {
        if route.status() == Status::Unreachable {
            return Ok(());
        }
        let replay = grid.replay(&self.case.mix.rules(), &self.case.question.query(), route.path());
        let replay = replay.map_err(|violation| format!("the replay says: {violation}"))?;
        let agrees = self.same(replay.cost, route.cost()) && replay.breaks == route.breaks();
        ensure!(agrees && replay.arrives == (route.status() == Status::Found), "the replay is {replay:?}");
        Ok(())
    }

    fn field(&self, best: &[(u64, f64)], field: &Field) -> Result<(), String> {
        ensure!(field.status() == Status::Found, "the status is {:?}", field.status());
        for ((cell, found), &(_, cost)) in self.case.map.cells().zip(field.to_vec()).zip(best) {
            ensure!(self.same(found, cost), "cell {cell} costs {cost}, not {found}");
            ensure!(field.cost(cell) == found, "cell {cell} has two costs");
        }
        for cell in self.samples() {
            let checked = self.field_route(field, cell, best[self.case.map.index(cell)]);
            checked.map_err(|fault| format!("the route of {cell}: {fault}\n{:?}", field.route(cell)))?;
        }
        self.directions(best, field)
    }

    /// A few cells, spread over the map.
    fn samples(&self) -> impl Iterator<Item = Cell> {
        self.case.map.cells().step_by((self.case.map.tiles.len() / 8) | 1)
    }

    fn field_route(&self, field: &Field, cell: Cell, best: (u64, f64)) -> Result<(), String> {
        let text = |error: Error| error.to_string();
        let (route, source) = (field.route(cell).map_err(text)?, field.source(cell).map_err(text)?);
        if best.1.is_infinite() {
            ensure!(route.status() == Status::Unreachable && source.is_none(), "there is none");
            return Ok(());
        }
        ensure!(route.status() == Status::Found, "there is one");
        self.totals(&Claim::from(&route), best)?;
        let (question, first, last) = (&self.case.question, route.path()[0], *route.path().last().unwrap());
        let (own, far, sources) = match question.toward {
            true => (first, last, self.world.goals()),
            false => (last, first, self.world.starts().unwrap()),
        };
        ensure!(own == cell && Some(far) == source && sources.contains(&far), "its source is {source:?}");
        Ok(())
    }

    fn directions(&self, best: &[(u64, f64)], field: &Field) -> Result<(), String> {
        let Case { map, mix, question } = self.case;
        let remembers = mix.breaks.is_some()
            || mix.break_when.is_some()
            || mix.turn_cost > 0.0
            || mix.max_straight.or(mix.min_straight).is_some()
            || mix.max_turn.is_some()
            || mix.fewest_breaks && question.max_cost.is_some()
            || map.tiles.iter().any(|tile| matches!(tile, Tile::Gate(_)));
        if field.offsets().is_err() {
            ensure!(remembers || !question.toward, "directions are refused");
            return Ok(());
        }
        let steps = if map.layers.is_some() { &[] } else { field.directions().unwrap() };
        let goals = self.world.goals();
        for (cell, &best) in map.cells().zip(best).filter(|&(cell, _)| self.world.map.at(cell).is_floor()) {
            let step = |direction| {
                self.world.hex().map_or(cell.step(direction), |hex| hex.step(cell, direction).unwrap())
            };
            let next = |&at: &Cell| field.step(at).unwrap();
            let is_linked =
                map.links.iter().any(|link| link.0 == cell) || matches!(map.at(cell), Tile::Portal(_));
            let stepped = steps.get(map.index(cell)).map_or(next(&cell), |way| way.map(step));
            ensure!(
                stepped == next(&cell) || stepped.is_none() && (is_linked || mix.knight),
                "cell {cell} has two next steps"
            );
            let path: Vec<_> = std::iter::successors(Some(cell), next).take(map.tiles.len() + 1).collect();
            if best.1.is_infinite() {
                ensure!(path.len() == 1, "cell {cell} has a direction but no route");
                continue;
            }
            let arrives = path.len() <= map.tiles.len() && goals.contains(path.last().unwrap());
            ensure!(arrives, "the directions from {cell} lead to no goal: {path:?}");
            self.path(&path, best).map_err(|fault| format!("the directions from {cell}: {fault}"))?;
        }
        Ok(())
    }
}

/// What `ask` gives with the planner's choice forced, from each search that can answer at all.
fn by_each_search<T>(ask: impl Fn(Solver) -> T, search: impl Fn(&T) -> &'static str) -> Vec<T> {
    let answers = Solver::searches().into_iter().map(|name| (name, ask(Solver::new().only(name))));
    answers.filter(|(name, answer)| search(answer) == *name).map(|(_, answer)| answer).collect()
}

pub fn direct_routes(grid: &Grid, case: &Case, cost_only: bool) -> Vec<Route> {
    let (rules, query) = (case.mix.rules(), case.question.query().cost_only(cost_only));
    let mut routes = by_each_search(|mut solver| solver.route(grid, &rules, &query).unwrap(), Route::search);
    // It may have found that there is no route, and been unable to find the closest cell.
    routes.retain(|route| route.status() != Status::OutOfWork);
    routes
}

pub fn direct_fields(grid: &Grid, case: &Case) -> Vec<Field> {
    by_each_search(|mut solver| case.field(&mut solver, grid).unwrap(), Field::search)
}

/// Checks the planner's route on every instruction set, and that of each search that can answer: with the path,
/// and the cost alone.
#[track_caller]
pub fn route(case: &Case) -> Route {
    route_on(&case.map.grid(), case)
}

/// As [`route`], on a grid of the case's map that has been edited or prepared.
#[track_caller]
pub fn route_on(grid: &Grid, case: &Case) -> Route {
    let (judge, rules, query) = (Judge::new(case), case.mix.rules(), case.question.query());
    let best = judge.world.route();
    let solve = |mut solver: Solver, query: &_| {
        solver.route(grid, &rules, query).unwrap_or_else(|error| panic!("{error}\n{case:?}"))
    };
    let mut routes: Vec<_> = solvers().into_iter().map(|solver| solve(solver, &query)).collect();
    assert!(routes.iter().all(|route| *route == routes[0]), "instruction sets differ: {routes:?}\n{case:?}");
    for route in direct_routes(grid, case, false).iter().chain(&routes[..1]) {
        if let Err(fault) = judge.route(&best, &route.into()).and_then(|()| judge.replay(grid, route)) {
            panic!("{fault}\n{route:?}\n{case:?}");
        }
    }
    for bare in
        direct_routes(grid, case, true).into_iter().chain([solve(Solver::new(), &query.cost_only(true))])
    {
        assert!(bare.status() == best.status && judge.same(bare.cost(), best.choice.1), "{bare:?}\n{case:?}");
    }
    routes.swap_remove(0)
}

/// Checks the planner's field on every instruction set, and that of each search that can answer: costs,
/// sources, routes and directions.
#[track_caller]
pub fn field(case: &Case) -> Field {
    field_on(&case.map.grid(), case)
}

/// As [`field`], on a grid of the case's map that has been edited or prepared.
#[track_caller]
pub fn field_on(grid: &Grid, case: &Case) -> Field {
    let (judge, rules, query) = (Judge::new(case), case.mix.rules(), case.question.field_query());
    let best = judge.world.field();
    let solve = |mut solver: Solver| {
        solver.field(grid, &rules, &query).unwrap_or_else(|error| panic!("{error}\n{case:?}"))
    };
    let mut fields: Vec<_> = solvers().into_iter().map(solve).collect();
    for field in direct_fields(grid, case).iter().chain(&fields[..1]) {
        if let Err(fault) = judge.field(&best, field) {
            panic!("{}: {fault}\n{case:?}", field.search());
        }
    }
    let routes = |field: &Field| judge.samples().map(|cell| field.route(cell)).collect::<Vec<_>>();
    let first = (fields[0].to_vec(), routes(&fields[0]));
    for field in &fields[1..] {
        assert!((field.to_vec(), routes(field)) == first, "instruction sets differ\n{case:?}");
    }
    fields.swap_remove(0)
}
