//! Problems of the Baekjoon Online Judge, as presets over the engine.
//!
//! ```
//! use wallbreak::Solver;
//! use wallbreak_formats::judge::Problem;
//!
//! let problem: Problem = "16933".parse()?;
//! for case in problem.read("1 5 2\n01100\n".as_bytes()) {
//!     let (answer, _) = case?.solve(&mut Solver::new(), true)?;
//!     assert_eq!(answer, 6);
//! }
//! # Ok::<(), wallbreak_formats::ReadError>(())
//! ```

mod case;
mod cases;
mod map;
mod problem;
mod show;
mod source;

pub use case::{Case, Question, Solution};
pub use problem::Problem;
