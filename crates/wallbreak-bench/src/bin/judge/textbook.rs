//! The judge problems as a good student solves them: flat arrays, a queue, and a stop at the goal.

use std::collections::VecDeque;

/// A map with a border of zero bytes, which no search enters.
struct Padded {
    cells: Vec<u8>,
    width: usize,
}

impl Padded {
    /// With `margin`, a ring of floor lies between the map and the border.
    fn read<'a>(words: &mut impl Iterator<Item = &'a str>, rows: usize, cols: usize, margin: usize) -> Self {
        let width = cols + 2 + 2 * margin;
        let mut cells = vec![0; width * (rows + 2 + 2 * margin)];
        for row in 1..=rows + 2 * margin {
            cells[row * width + 1..][..width - 2].fill(b'.');
        }
        for (row, text) in words.take(rows).enumerate() {
            cells[(row + 1 + margin) * width + 1 + margin..][..cols].copy_from_slice(text.as_bytes());
        }
        Self { cells, width }
    }

    fn around(&self, at: usize) -> [usize; 4] {
        [at + self.width, at + 1, at - self.width, at - 1]
    }

    fn find(&self, symbol: u8) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&at| self.cells[at] == symbol)
    }

    /// Search with a deque, for moves that cost 0 or 1. It stops at `goal`, if there is one.
    fn costs(
        &self,
        start: usize,
        goal: Option<usize>,
        cost: impl Fn(usize, usize) -> Option<u32>,
    ) -> Vec<u32> {
        let mut costs = vec![UNREACHED; self.cells.len()];
        let mut queue = VecDeque::from([start]);
        costs[start] = 0;
        while let Some(at) = queue.pop_front().filter(|&at| Some(at) != goal) {
            for next in self.around(at) {
                let Some(cost) = cost(at, next).filter(|cost| costs[at] + cost < costs[next]) else {
                    continue;
                };
                costs[next] = costs[at] + cost;
                if cost == 0 { queue.push_front(next) } else { queue.push_back(next) }
            }
        }
        costs
    }
}

const UNREACHED: u32 = u32::MAX / 4;

fn number<'a>(words: &mut impl Iterator<Item = &'a str>) -> usize {
    words.next().and_then(|word| word.parse().ok()).expect("the benchmark wrote this header")
}

fn or_none(cost: u32) -> i64 {
    if cost < UNREACHED { cost.into() } else { -1 }
}

/// 16933: breadth-first search over cell and breaks used.
pub fn break_by_day(text: &str) -> Vec<i64> {
    let words = &mut text.lines().next().unwrap_or_default().split(' ');
    let (rows, cols, budget) = (number(words), number(words), number(words));
    let map = Padded::read(&mut text.lines().skip(1), rows, cols, 0);
    let (start, goal) = (map.width + 1, rows * map.width + cols);
    let mut seen = vec![false; map.cells.len() * (budget + 1)];
    seen[start * (budget + 1)] = true;
    let (mut front, mut next_front) = (vec![(start as u32, 0u32)], Vec::new());
    for cells in 1.. {
        for &(at, used) in &front {
            if at as usize == goal {
                return vec![cells];
            }
            let mut waits = false;
            for next in map.around(at as usize) {
                let is_wall = map.cells[next] == b'1';
                let used = used as usize + usize::from(is_wall);
                if map.cells[next] == 0 || used > budget || seen[next * (budget + 1) + used] {
                    continue;
                }
                if is_wall && cells % 2 == 0 {
                    waits = true;
                } else {
                    seen[next * (budget + 1) + used] = true;
                    next_front.push((next as u32, used as u32));
                }
            }
            next_front.extend(waits.then_some((at, used)));
        }
        front.clear();
        std::mem::swap(&mut front, &mut next_front);
        if front.is_empty() {
            break;
        }
    }
    vec![-1]
}

/// 23563: one search with a deque.
pub fn ride_walls(text: &str) -> Vec<i64> {
    let words = &mut text.lines().next().unwrap_or_default().split(' ');
    let map = Padded::read(&mut text.lines().skip(1), number(words), number(words), 0);
    let is_floor = |at: usize| !matches!(map.cells[at], 0 | b'#');
    let rides = |at| is_floor(at) && map.around(at).iter().any(|&next| map.cells[next] == b'#');
    let rides: Vec<_> = (0..map.cells.len()).map(rides).collect();
    let [start, goal] =
        [b'S', b'E'].map(|mark| map.find(mark).next().expect("the benchmark wrote this mark"));
    let costs =
        map.costs(start, Some(goal), |from, to| is_floor(to).then(|| u32::from(!(rides[from] && rides[to]))));
    vec![or_none(costs[goal])]
}

/// 9376: three searches with a deque, and the cheapest junction.
pub fn jailbreak(text: &str) -> Vec<i64> {
    let lines = &mut text.lines();
    let solve = |lines: &mut std::str::Lines| {
        let words = &mut lines.next().unwrap_or_default().split(' ');
        let map = Padded::read(lines, number(words), number(words), 1);
        let doors =
            |at: usize| (!matches!(map.cells[at], 0 | b'*')).then_some(u32::from(map.cells[at] == b'#'));
        let sources = map.find(b'$').chain([map.width + 1]);
        let fields: Vec<_> = sources.map(|source| map.costs(source, None, |_, to| doors(to))).collect();
        let through = |at| Some(fields.iter().map(|field| field[at]).sum::<u32>() - 2 * doors(at)?);
        or_none((0..map.cells.len()).filter_map(through).min().unwrap_or(UNREACHED))
    };
    (0..number(lines)).map(|_| solve(lines)).collect()
}
