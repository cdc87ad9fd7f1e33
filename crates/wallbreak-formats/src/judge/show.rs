//! A solved case in its problem's own words, with cells numbered from 1 as the statements do.

use wallbreak::{Action, Cell, Terrain, Violation};

use super::case::{Case, Question, Solution};
use super::problem::Problem;
use crate::error::count;
use crate::picture::{Picture, Symbol};
use crate::shared::keys_picked_up;

/// A summary names no more walls or doors than this.
const MOST_NAMED: usize = 10;

impl Case {
    /// The walls that a solution breaks, in order, or the doors that it opens.
    pub fn broken(&self, solution: &Solution) -> Vec<Cell> {
        let is_door = |&cell: &Cell| matches!(self.grid.get(cell), Some(Terrain::Wall { .. }));
        match solution {
            Solution::Route(route) => route.broken().to_vec(),
            Solution::Tree(tree) => tree.cells().iter().copied().filter(is_door).collect(),
        }
    }

    /// What a route does at each tick, found by replaying it. A tree has no actions.
    pub fn actions(&self, solution: &Solution) -> Result<Vec<Action>, Violation> {
        Ok(match (self.question(), solution) {
            (Question::Route(rules, query), Solution::Route(route)) if !route.path().is_empty() => {
                self.grid.replay(&rules, &query, route.path())?.steps.iter().map(|step| step.action).collect()
            }
            _ => Vec::new(),
        })
    }

    /// A line on a whole solution, such as `4 moves and 1 wait. Walls broken: (1,2) (1,3).`
    pub fn summary(&self, solution: &Solution) -> Result<String, Violation> {
        let broken = self.broken(solution);
        let mut named: Vec<_> = broken
            .iter()
            .take(MOST_NAMED)
            .map(|cell| format!("({},{})", cell.row + 1, cell.col + 1))
            .collect();
        if broken.len() > MOST_NAMED {
            named.push(format!("and {} more", broken.len() - MOST_NAMED));
        }
        let named = if named.is_empty() { "none".into() } else { named.join(" ") };
        let actions = self.actions(solution)?;
        let times = |wanted| actions.iter().filter(|&&action| action == wanted).count();
        let (waits, rides) = (times(Action::Wait), times(Action::Ride));
        let moves = count(actions.len() - waits, "move");
        Ok(match (solution, self.problem) {
            (Solution::Tree(tree), _) if tree.cells().is_empty() => "There is no way out for both.".into(),
            (Solution::Tree(_), _) => format!("Doors opened: {named}."),
            (Solution::Route(route), _) if route.path().is_empty() => "There is no route.".into(),
            (_, Problem::Maze | Problem::Building) => format!("{moves}."),
            (Solution::Route(route), Problem::Mirrors) => {
                format!("{moves}, with {}.", count(route.cost() as usize, "mirror"))
            }
            (Solution::Route(route), Problem::KeysAndDoors) => {
                let keys = keys_picked_up(&self.grid, route.path(), [1, 1]);
                format!(
                    "{moves}. Keys picked up: {}.",
                    if keys.is_empty() { "none".into() } else { keys.join(" ") }
                )
            }
            (_, Problem::RideWalls) => format!("{moves}, {rides} of them free along walls."),
            (_, Problem::BreakByDay) => {
                format!("{moves} and {}. Walls broken: {named}.", count(waits, "wait"))
            }
            _ => format!("{moves}. Walls broken: {named}."),
        })
    }

    /// The map with a whole solution on it.
    ///
    /// ```
    /// use wallbreak::Solver;
    /// use wallbreak_formats::{Screen, judge::Problem};
    ///
    /// let case = Problem::BreakByDay.read("1 4 1\n0010\n".as_bytes()).next().unwrap()?;
    /// let (_, solution) = case.solve(&mut Solver::new(), false)?;
    /// assert_eq!(case.summary(&solution)?, "3 moves and 1 wait. Walls broken: (1,3).");
    /// assert!(case.picture(&solution)?.to_text(Screen::new(80, 24)).contains("X broken wall"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn picture<'a>(&'a self, solution: &'a Solution) -> Result<Picture<'a>, Violation> {
        let picture = Picture::new(&self.grid).count_from_one();
        let [start, goal] = self.marks();
        let (picture, words): (_, &[_]) = match (self.question(), solution) {
            (Question::Route(rules, query), Solution::Route(route)) => (
                picture.starts([start]).goals(self.goals()).route(route, &rules, &query)?,
                match self.problem {
                    Problem::RideWalls => &[(Symbol::Goal, "end"), (Symbol::Ride, "free move along a wall")],
                    Problem::KeysAndDoors => &[(Symbol::Start, "start (0)"), (Symbol::Goal, "exit (1)")],
                    Problem::Mirrors => &[
                        (Symbol::Start, "one C"),
                        (Symbol::Goal, "the other"),
                        (Symbol::Route, "beam"),
                        (Symbol::Wall, "wall (*)"),
                    ],
                    Problem::Building => &[(Symbol::Goal, "exit"), (Symbol::Wall, "rock")],
                    Problem::Maze => &[(Symbol::Floor, "open (1)"), (Symbol::Wall, "wall (0)")],
                    _ => &[
                        (Symbol::Floor, "open (0)"),
                        (Symbol::Wall, "wall (1)"),
                        (Symbol::Break, "broken wall"),
                    ],
                },
            ),
            (_, Solution::Tree(tree)) => (
                picture.terminals([start, goal]).tree(tree).glyph(Symbol::Terminal, '$'),
                &[
                    (Symbol::Terminal, "prisoner"),
                    (Symbol::Break, "opened door"),
                    (Symbol::Free, "way out"),
                    (Symbol::Wall, "door"),
                    (Symbol::Solid, "wall"),
                ],
            ),
            _ => (picture, &[]),
        };
        Ok(words.iter().fold(picture, |picture, &(symbol, word)| picture.rename(symbol, word)))
    }
}
