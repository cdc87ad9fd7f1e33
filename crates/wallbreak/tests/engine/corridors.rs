//! A corridor's cost at each cell is that of the best route with a stop there.

use wallbreak::{Cell, CorridorQuery, Error, Grid, Query, Rules, Solver, Status};

use crate::oracle::check::{Judge, solvers};
use crate::oracle::naive::World;
use crate::oracle::random::{for_seeds, pick, quota};
use crate::oracle::{Case, Mix, Question, levels};

#[test]
fn each_cell_costs_what_a_route_through_it_does() {
    let mut turning = 0;
    for_seeds(500, |rng| {
        let size = if rng.u8(..40) == 0 { (16, 17) } else { (rng.usize(2..6), rng.usize(2..7)) };
        let mut case = levels::case_of(rng, size, 0.15);
        let (turn_cost, (breaks, break_when, max_turn)) = (pick(rng, &[0.0, 0.5, 3.0]), Default::default());
        case.mix = Mix {
            turn_cost,
            breaks,
            break_when,
            max_turn,
            min_straight: None,
            max_straight: None,
            fewest_breaks: false,
            tradeoff: false,
            ..case.mix
        };
        case.question = Question { via: vec![], visit: vec![], closest: false, run: 0, ..case.question };
        let (grid, slack) = (case.map.grid(), pick(rng, &[f64::INFINITY, 0.0, 1.0]));
        let query = CorridorQuery::new(case.question.query()).slack(slack);
        let corridors =
            solvers().into_iter().map(|mut solver| solver.corridor(&grid, &case.mix.rules(), &query));
        let corridors = match corridors.collect::<Result<Vec<_>, _>>() {
            Err(
                Error::Conflict { first: "gates" | "keys to pick up", .. } | Error::Missing { role: "goal" },
            ) => return,
            corridors => corridors.unwrap(),
        };
        let (judge, corridor) = (Judge::new(&case), &corridors[0]);
        let best = judge.world.route();
        assert!(
            corridor.status() == best.status && judge.same(corridor.cost(), best.choice.1),
            "{best:?}\n{case:?}"
        );
        assert!(corridors.iter().all(|other| other.to_vec() == corridor.to_vec()));
        for (cell, found) in case.map.cells().zip(corridor.to_vec()).step_by(1 + case.map.tiles.len() / 40) {
            let question = Question { via: vec![cell], ..case.question.clone() };
            let cost = World::new(&Case { question, ..case.clone() }).route().choice.1;
            let cost = if cost <= (best.choice.1 + slack) * (1.0 + 1e-10) { cost } else { f64::INFINITY };
            let is_doubtful = cost > best.choice.1 + slack
                && cost.is_finite()
                && found.is_infinite()
                && judge.world.is_exact();
            assert!(
                is_doubtful || judge.same(found, cost) && corridor.through(cell) == found,
                "{cell} costs {cost}, not {found}, at a slack of {slack}\n{case:?}"
            );
        }
        turning += usize::from(turn_cost > 0.0 && best.status == Status::Found);
    });
    assert!(turning >= quota(100), "only {turning} corridors had a turn cost");
}

#[test]
fn a_slack_may_be_a_share_and_rules_with_more_memory_are_refused() {
    let (grid, query) = (
        Grid::from_text("...\n#..\n...").unwrap(),
        CorridorQuery::new(Query::new(Cell::new(0, 0), Cell::new(0, 2))),
    );
    let corridor = |rules, query| Solver::new().corridor(&grid, &rules, &query);
    let kept = |percent| {
        corridor(Rules::new(), query.clone().slack_percent(percent))
            .unwrap()
            .to_vec()
            .iter()
            .filter(|cost| cost.is_finite())
            .count()
    };
    assert_eq!([0.0, 99.0, 100.0, 200.0, f64::INFINITY].map(kept), [3, 3, 5, 7, 8]);
    assert!(matches!(
        corridor(Rules::new().breaks(1), query.clone()),
        Err(Error::Conflict { first: "breaks", .. })
    ));
    assert!(matches!(
        corridor(Rules::new(), query.clone().slack(-1.0)),
        Err(Error::BadOption { option: "slack", .. })
    ));
}
