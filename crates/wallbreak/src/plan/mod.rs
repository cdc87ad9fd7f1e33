//! The planner: the only place that chooses a search. The choice never depends on the instruction set.

mod closest;
pub(crate) mod field;
mod lifting;
pub(crate) mod prepare;
mod roster;
pub(crate) mod route;
pub(crate) mod tree;

pub(crate) use roster::names;

use crate::board::Features;
use crate::search::{Ask, Search};
use crate::work::{Choice, Halt, Workspace};

pub(crate) const NO_SEARCH: &str = "none";
/// What a flow names as its search after a repair.
pub(crate) const REPAIR: &str = "repair";

/// A search that asks an easier question may have been forced, but those that answer are not.
pub(crate) const ASK: Ask = Ask {
    field: |job, work, out| {
        unforced(work, |work| field::by(roster::FIELDS, job, work, out).ok_or(Halt::GaveUp)?.1)
    },
    route: |job, work| unforced(work, |work| route::search(job, work).1),
};

fn unforced<T>(work: &mut Workspace, ask: impl FnOnce(&mut Workspace) -> T) -> T {
    let choice = work.choice;
    work.choice = if let Choice::Only(_) = choice { Choice::Free } else { choice };
    let answer = ask(work);
    work.choice = choice;
    answer
}

/// What came of a question, and the name of the search that it came from.
pub(crate) type Answer<T> = (&'static str, Result<T, Halt>);

/// For a question that no search answers, which takes a [`Choice`] that rules out the general one.
fn unanswered<T>() -> Answer<T> {
    (NO_SEARCH, Err(Halt::OutOfWork))
}

/// Runs each search that supports and suits a question in turn, until one does not give up.
#[inline(always)]
fn first_answer<'a, S: 'a, R: 'a, T>(
    searches: impl IntoIterator<Item = &'a Search<S, R>>,
    features: Features,
    work: &mut Workspace,
    suits: impl Fn(&S) -> bool,
    mut run: impl FnMut(&R, &mut Workspace) -> Result<T, Halt>,
) -> Option<Answer<T>> {
    let claimed = work.meter.claimed();
    for search in searches.into_iter().filter(|search| search.supports.covers(features)) {
        let is_chosen = match work.choice {
            Choice::Only(name) => name == search.name,
            Choice::Without(name) if name == search.name => false,
            Choice::Without(_) | Choice::Free => suits(&search.suits),
        };
        if is_chosen {
            match work.meter.spend(0).and_then(|()| run(&search.run, work)) {
                Err(Halt::GaveUp) => work.meter.release_to(claimed),
                outcome => return Some((search.name, outcome)),
            }
        }
    }
    None
}
