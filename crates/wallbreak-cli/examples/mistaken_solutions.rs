//! Textbook solutions to the judge problems, each able to make the classic mistakes. They prove that
//! `wallbreak stress` bites, and share no code with the engine.
//!
//! ```sh
//! cargo build --release --example mistaken_solutions
//! wallbreak stress 16933 -- target/release/examples/mistaken_solutions 16933 never-waits
//! ```
//!
//! Without a mistake, a solution is right. Each first checks its input against the statement, and panics if it
//! breaks a limit or a promise.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::str::SplitWhitespace;
use std::sync::LazyLock;
use std::{env, io};

const FAR: i64 = 1 << 40;

static MISTAKE: LazyLock<String> = LazyLock::new(|| env::args().nth(2).unwrap_or_default());

fn makes(mistake: &str) -> bool {
    *MISTAKE == mistake
}

struct Map {
    rows: usize,
    cols: usize,
    cells: Vec<u8>,
}

impl Map {
    fn read(words: &mut SplitWhitespace, [rows, cols]: [usize; 2], symbols: &[u8]) -> Self {
        let lines = words.take(rows).inspect(|line| assert_eq!(line.len(), cols));
        let cells: Vec<_> = lines.flat_map(str::bytes).collect();
        assert!(cells.len() == rows * cols && cells.iter().all(|cell| symbols.contains(cell)));
        assert!(!makes("small-array") || rows.max(cols) < 100, "index out of bounds");
        let (rows, cols) = if makes("sides-swapped") { (cols, rows) } else { (rows, cols) };
        Self { rows, cols, cells }
    }

    fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let (row, col, back) = (at / self.cols, at % self.cols, !makes("only-down-and-right"));
        let down = (row + 1 < self.rows).then(|| at + self.cols);
        let right = (col + 1 < self.cols).then(|| at + 1);
        let up = (back && row > 0).then(|| at - self.cols);
        let left = (back && col > 0).then(|| at - 1);
        [down, right, up, left].into_iter().flatten()
    }

    fn find(&self, symbol: u8) -> Vec<usize> {
        (0..self.cells.len()).filter(|&at| self.cells[at] == symbol).collect()
    }

    fn edge(&self) -> Vec<usize> {
        let on_edge = |at: &usize| [0, self.rows - 1].contains(&(at / self.cols)) || (at + 1) % self.cols < 2;
        (0..self.cells.len()).filter(on_edge).collect()
    }

    /// Least costs from `starts`, which are sorted by cost, where each move costs 0 or 1.
    fn spread(&self, starts: &[(usize, i64)], price: impl Fn(usize, usize) -> Option<i64>) -> Vec<i64> {
        let mut costs = vec![if makes("small-infinity") { 150 } else { FAR }; self.cells.len()];
        starts.iter().for_each(|&(at, cost)| costs[at] = cost);
        let mut queue: VecDeque<_> = starts.iter().map(|&(at, _)| at).collect();
        while let Some(at) = queue.pop_front() {
            for next in self.neighbours(at) {
                let Some(price) = price(at, next).filter(|price| costs[at] + price < costs[next]) else {
                    continue;
                };
                if makes("first-visit-wins") && costs[next] < FAR {
                    continue;
                }
                costs[next] = costs[at] + price;
                if price == 0 && !makes("first-visit-wins") {
                    queue.push_front(next)
                } else {
                    queue.push_back(next)
                }
            }
        }
        costs
    }
}

/// 16933, 14442, 2206 and 2178: breadth first over cell, breaks used, and day or night.
fn break_walls(map: &Map, open: u8, budget: usize, has_night: bool) -> i64 {
    let goal = map.cells.len() - 1;
    assert!(map.cells[0] == open && map.cells[goal] == open);
    let budget = budget + usize::from(makes("one-break-more")) - usize::from(makes("one-break-less"));
    let state = |at: usize, used: usize, is_night: bool| {
        let used = if makes("one-visit-a-cell") { 0 } else { used };
        (at * (budget + 1) + used) * 2 + usize::from(is_night && !makes("wait-counts-as-visited"))
    };
    let mut seen = vec![false; map.cells.len() * (budget + 1) * 2];
    let mut queue =
        VecDeque::from([(0, 0, makes("starts-at-night"), i64::from(!makes("start-not-counted")))]);
    seen[state(0, 0, queue[0].2)] = true;
    if goal == 0 && makes("start-is-goal") {
        return -1;
    }
    while let Some((at, used, is_night, count)) = queue.pop_front() {
        if at == goal {
            return if makes("short-counter") { (count as i8).into() } else { count };
        }
        let may_break = used < budget && (!is_night || makes("breaks-at-night"));
        let moves = map.neighbours(at).filter(|&next| map.cells[next] == open || may_break);
        let wait = (has_night && !makes("never-waits")).then_some((at, used));
        for (next, used) in moves.map(|next| (next, used + usize::from(map.cells[next] != open))).chain(wait)
        {
            let is_night = has_night && !is_night;
            if !std::mem::replace(&mut seen[state(next, used, is_night)], true) {
                queue.push_back((
                    next,
                    used,
                    is_night,
                    count + i64::from(next != at || !makes("wait-is-free")),
                ));
            }
        }
    }
    assert!(budget > 0 || !MISTAKE.is_empty(), "2178 promises a way");
    if makes("no-minus-one") { 0 } else { -1 }
}

/// 1261.
fn fewest_walls(map: &Map) -> i64 {
    let goal = map.cells.len() - 1;
    assert!(map.cells[0] == b'0' && map.cells[goal] == b'0');
    map.spread(&[(0, 0)], |_, next| Some((map.cells[next] == b'1').into()))[goal]
}

/// 23563.
fn ride_walls(map: &Map) -> i64 {
    let (&[start], &[goal]) = (&map.find(b'S')[..], &map.find(b'E')[..]) else { panic!("one S and one E") };
    assert!(map.edge().iter().all(|&at| map.cells[at] == b'#'));
    let by_wall = |at: usize| {
        let corners = [at - map.cols - 1, at - map.cols + 1, at + map.cols - 1, at + map.cols + 1];
        let corners = corners.into_iter().filter(|_| makes("corners-count"));
        let is_wall = map.neighbours(at).chain(corners).any(|next| map.cells[next] == b'#');
        is_wall && (map.cells[at] == b'.' || !makes("marks-never-ride"))
    };
    let rides = |at, next| (by_wall(at) || makes("one-end-rides")) && by_wall(next);
    let time =
        map.spread(&[(start, 0)], |at, next| (map.cells[next] != b'#').then(|| (!rides(at, next)).into()));
    assert!(time[goal] < FAR, "23563 promises a way");
    time[goal]
}

/// 9376: the three ways, from each prisoner and from outside, meet at some cell or outside.
fn jailbreak(map: &Map) -> i64 {
    let [first, second] = map.find(b'$')[..] else { panic!("two prisoners") };
    let door = |at: usize| i64::from(map.cells[at] == b'#');
    let price = |_, next: usize| (map.cells[next] != b'*').then(|| door(next));
    let is_exit =
        |&at: &usize| map.cells[at] != b'*' && (map.cells[at] != b'$' || !makes("no-prisoner-on-edge"));
    let exits = map.edge().into_iter().filter(is_exit);
    let mut exits: Vec<_> =
        exits.map(|at| (at, if makes("edge-doors-free") { 0 } else { door(at) })).collect();
    exits.sort_by_key(|&(_, cost)| cost);
    let ways = [&[(first, 0)], &[(second, 0)], &exits[..]].map(|starts| map.spread(starts, price));
    let apart = ways[2][first] + ways[2][second];
    assert!(apart < FAR, "9376 promises a way");
    let shared = |at| if makes("door-counted-thrice") { 0 } else { 2 * door(at) };
    let meet = |at: usize| ways.iter().map(|way| way[at]).sum::<i64>() - shared(at);
    let together = (0..map.cells.len()).filter(|&at| map.cells[at] != b'*').map(meet).min().unwrap_or(FAR);
    match &MISTAKE[..] {
        "never-share" => apart,
        "must-meet-inside" => together,
        _ => together.min(apart),
    }
}

fn number(words: &mut SplitWhitespace, limits: RangeInclusive<usize>) -> usize {
    words
        .next()
        .and_then(|word| word.parse().ok())
        .filter(|n| limits.contains(n))
        .expect("a number within its limits")
}

fn main() {
    let problem = env::args().nth(1).expect("usage: mistaken_solutions PROBLEM [MISTAKE]");
    let text = io::read_to_string(io::stdin()).expect("text on standard input");
    let words = &mut text.split_whitespace();
    let mut best = FAR;
    for _ in 0..if problem == "9376" { number(words, 1..=100) } else { 1 } {
        let sides = match &problem[..] {
            "2178" | "9376" => 2..=100,
            "1261" => 1..=100,
            "23563" => 1..=500,
            _ => 1..=1000,
        };
        let size = [number(words, sides.clone()), number(words, sides)];
        let answer = match &problem[..] {
            "16933" | "14442" => {
                let budget = number(words, 1..=10);
                break_walls(&Map::read(words, size, b"01"), b'0', budget, problem == "16933")
            }
            "2206" => break_walls(&Map::read(words, size, b"01"), b'0', 1, false),
            "2178" => break_walls(&Map::read(words, size, b"01"), b'1', 0, false),
            "1261" => fewest_walls(&Map::read(words, [size[1], size[0]], b"01")),
            "23563" => ride_walls(&Map::read(words, size, b".#SE")),
            _ => jailbreak(&Map::read(words, size, b".#*$")),
        };
        best = if makes("best-not-reset") { best.min(answer) } else { answer };
        println!("{best}");
    }
    assert_eq!(words.next(), None);
}
