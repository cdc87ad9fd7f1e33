//! Random maps under random mixes of rules.

use crate::oracle::random::{self, for_seeds};
use crate::oracle::{Case, Question, check};

#[test]
fn routes_are_optimal_and_legal() {
    for_seeds(3000, |rng| drop(check::route(&random::case(rng))));
}

#[test]
fn fields_are_optimal_and_lead_to_their_sources() {
    for_seeds(1500, |rng| {
        let mut case = random::case(rng);
        case.mix.tradeoff = false;
        check::field(&case);
    });
}

#[test]
fn a_start_that_is_a_goal_is_a_path_of_one_cell() {
    for_seeds(200, |rng| {
        let case = random::case(rng);
        let start = case.question.starts[0];
        let route = check::route(&Case { question: Question::new(start, start), ..case });
        assert_eq!((route.cost(), route.path()), (0.0, &[start][..]));
    });
}
