//! `wallbreak route`.

use std::io::{self, Write};

use wallbreak::fallible::collected;
use wallbreak::{Action, Obstacle, Route, Status};
use wallbreak_formats::shared::keys_picked_up;
use wallbreak_formats::{Map, Picture, write};

use crate::failure::{Exit, Outcome};
use crate::options::{AnswerArgs, Global, RouteArgs};
use crate::words::{count, rounded};
use crate::{json, output, world};

/// A summary names no more broken walls than this.
const WALLS_NAMED: usize = 8;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wallbreak route maze.txt --show
  wallbreak route maze.txt --from 0,0 --to 9,9 --breaks 2 --break-when 10 --json
  wallbreak route level.txt --legend 'a=key:red,A=door:red' --visit 3,4 --visit 7,1
  wallbreak route costs.csv --from 5,5 --to outside --diagonal strict --image route.png
  wallbreak route mine.npy --from 0,5,5 --to 40,9,2 --breaks 3 --show
  wallbreak route dem.tif --as-elevation --gis --slope-cost tobler --from 9,9 --to 80,70 --smooth")]
pub struct Args {
    #[command(flatten)]
    route: RouteArgs,

    #[command(flatten)]
    answer: AnswerArgs,
}

impl Args {
    pub fn run(self, map: &Map, global: &Global) -> Outcome {
        let mut options = self.route.flags.on(map)?;
        self.route.flags.note_lengths(map, &options, self.route.question.has_coordinates());
        let writer = self.answer.writer(map, &self.route.flags.inputs(map))?;
        let places = self.route.question.places(map, &mut options)?;
        let (rules, query) = (&options.rules, options.route(&places.starts, &places.goals));
        let grid = map.grid();
        let route = global.search(map, |solver| solver.route(grid, rules, &query))?;
        global.report_search(route.search());
        options.notes_on_starts(grid, places.starts.iter().copied())?.iter().for_each(output::note);
        let steps =
            (!route.path().is_empty()).then(|| grid.replay(rules, &query, route.path())).transpose()?;
        let actions = collected(steps.into_iter().flat_map(|replay| replay.steps).map(|step| step.action))?;
        self.answer
            .write_geojson(&writer, map, |out| write::route_geojson(out, &route, map.georeference()))?;
        if self.answer.json {
            json::print(&json::route(&route, actions, (grid.shape(), map.georeference())))?;
        } else if route.path().is_empty() {
            // The answer stands, even if the search for its reason passes a limit.
            let obstacle = global.search(map, |solver| solver.explain(grid, rules, &query)).ok().flatten();
            output::print(|out| write_obstacle(out, obstacle))?;
        } else {
            output::print(|out| write_summary(out, &route, &actions, map, options.footprint))?;
        }
        self.answer.draw(&writer, || {
            let picture = Picture::new(grid).starts(places.starts).goals(places.goals).blocked(options.block);
            Ok(picture.route(&route, rules, &query)?)
        })?;
        Ok(if route.path().is_empty() { Exit::No } else { Exit::Answer })
    }
}

fn write_obstacle(out: &mut impl Write, obstacle: Option<Obstacle>) -> io::Result<()> {
    match obstacle {
        Some(Obstacle::TooDear(cost)) => writeln!(out, "No route: {}.", Obstacle::TooDear(rounded(cost).0)),
        Some(obstacle) => writeln!(out, "No route: {}.", output::escape(&obstacle.to_string())),
        None => writeln!(out, "No route."),
    }
}

fn write_summary(
    out: &mut impl Write,
    route: &Route,
    actions: &[Action],
    map: &Map,
    footprint: Option<[usize; 2]>,
) -> io::Result<()> {
    let (path, broken, shape) = (route.path(), route.broken(), map.grid().shape());
    let [waits, links] =
        [Action::Wait, Action::Link].map(|kind| actions.iter().filter(|&&action| action == kind).count());
    let title =
        if route.status() == Status::Partial { "No goal can be reached. Closest route" } else { "Route" };
    let (start, end, moves) = (path[0], path[path.len() - 1], count(path.len() - 1 - waits - links, "move"));
    write!(
        out,
        "{title} from {} to {}: cost {}, {moves}",
        shape.name(start),
        shape.name(end),
        rounded(route.cost())
    )?;
    if waits > 0 {
        write!(out, ", {}", count(waits, "wait"))?;
    }
    if links > 0 {
        write!(out, ", {}", count(links, "link"))?;
    }
    if !broken.is_empty() {
        let named: Vec<_> =
            broken.iter().take(WALLS_NAMED).map(|&cell| shape.name(cell).to_string()).collect();
        let more = if broken.len() > WALLS_NAMED { " ..." } else { "" };
        write!(out, ", {} (at {}{more})", count(route.breaks(), "break"), named.join(" "))?;
    }
    writeln!(out, ".")?;
    if let Some(length) = route.length() {
        writeln!(
            out,
            "Smoothed: {}, length {}.",
            count(route.waypoints().len(), "waypoint"),
            rounded(length)
        )?;
    }
    if let keys @ [_, ..] = &keys_picked_up(map.grid(), path, footprint.unwrap_or([1, 1]))[..] {
        writeln!(out, "Keys picked up: {}.", output::escape(&keys.join(", ")))?;
    }
    if let Some(frame) = map.georeference() {
        writeln!(out, "As x,y: from {} to {}.", world::point(frame, start), world::point(frame, end))?;
    }
    if !route.tradeoff().is_empty() {
        writeln!(out, "breaks  cost")?;
    }
    route.tradeoff().iter().try_for_each(|point| writeln!(out, "{:6}  {}", point.breaks, rounded(point.cost)))
}
