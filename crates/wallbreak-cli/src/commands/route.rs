//! `wallbreak route`.

use std::io::{self, Write};
use std::path::PathBuf;

use wallbreak::{Obstacle, Route, Status};
use wallbreak_formats::{Map, Picture, write};

use crate::failure::{Exit, Outcome};
use crate::options::{Global, MapArgs, OUTPUT, PictureArgs, RouteArgs};
use crate::words::{Cost, JsonCells, count, rounded};
use crate::{files, output, world};

/// A summary names no more broken walls than this.
const WALLS_NAMED: usize = 8;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wallbreak route maze.txt --show
  wallbreak route maze.txt --from 0,0 --to 9,9 --breaks 2 --break-when 10 --json
  wallbreak route costs.csv --from 5,5 --to outside --diagonal strict --image route.png")]
pub struct Args {
    #[command(flatten)]
    route: RouteArgs,

    /// Print one JSON object in place of the summary
    #[arg(long, help_heading = OUTPUT)]
    json: bool,

    /// Write the route as GeoJSON, in the map's own coordinates
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    geojson: Option<PathBuf>,

    #[command(flatten)]
    pictures: PictureArgs,

    #[command(flatten)]
    map: MapArgs,
}

impl Args {
    pub fn run(self, global: &Global) -> Outcome {
        let map = self.map.load()?;
        let rules = self.route.rules(&map)?;
        files::check([&self.geojson, &self.pictures.image], &map)?;
        let places = self.route.question.places(&map)?;
        let (grid, query, mut solver) = (map.grid(), self.route.query(&places), global.solver());
        let route = solver.route(grid, &rules, &query)?;
        global.report_search(route.search());
        if let Some(path) = &self.geojson {
            files::write(path, &map, |out| write::route_geojson(out, &route, map.georeference()))?;
        }
        if self.json {
            output::print(|out| write_json(out, &route, &map))?;
        } else if route.path().is_empty() {
            // The answer stands, even if the search for its reason passes a limit.
            let obstacle = solver.explain(grid, &rules, &query).ok().flatten();
            output::print(|out| write_obstacle(out, obstacle))?;
        } else {
            output::print(|out| write_summary(out, &route, &map))?;
        }
        if self.pictures.wanted() {
            let picture =
                Picture::new(grid).starts(places.starts).goals(places.goals).blocked(places.blocked);
            self.pictures.draw(&picture.route(&route, &rules, &query)?, &map, self.json)?;
        }
        Ok(if route.path().is_empty() { Exit::No } else { Exit::Answer })
    }
}

fn write_json(out: &mut impl Write, route: &Route, map: &Map) -> io::Result<()> {
    write!(out, r#"{{"status":"{}""#, route.status().name())?;
    if !route.path().is_empty() {
        write!(out, r#","cost":{},"breaks":{}"#, Cost(route.cost()), route.breaks())?;
        write!(out, r#","path":{},"broken":{}"#, JsonCells(route.path()), JsonCells(route.broken()))?;
        world::write_json(out, map, route.path())?;
    }
    if !route.tradeoff().is_empty() {
        let points = route
            .tradeoff()
            .iter()
            .map(|point| format!(r#"{{"breaks":{},"cost":{}}}"#, point.breaks, Cost(point.cost)));
        write!(out, r#","tradeoff":[{}]"#, points.collect::<Vec<_>>().join(","))?;
    }
    writeln!(out, "}}")
}

fn write_obstacle(out: &mut impl Write, obstacle: Option<Obstacle>) -> io::Result<()> {
    match obstacle {
        Some(Obstacle::TooDear(cost)) => writeln!(out, "No route: {}.", Obstacle::TooDear(rounded(cost).0)),
        Some(obstacle) => writeln!(out, "No route: {obstacle}."),
        None => writeln!(out, "No route."),
    }
}

fn write_summary(out: &mut impl Write, route: &Route, map: &Map) -> io::Result<()> {
    let (path, broken) = (route.path(), route.broken());
    let waits = path.windows(2).filter(|pair| pair[0] == pair[1]).count();
    let title =
        if route.status() == Status::Partial { "No goal can be reached. Closest route" } else { "Route" };
    let (start, end, moves) = (path[0], path[path.len() - 1], count(path.len() - 1 - waits, "move"));
    write!(out, "{title} from {start} to {end}: cost {}, {moves}", rounded(route.cost()))?;
    if waits > 0 {
        write!(out, ", {}", count(waits, "wait"))?;
    }
    if !broken.is_empty() {
        let named: Vec<_> = broken.iter().take(WALLS_NAMED).map(ToString::to_string).collect();
        let more = if broken.len() > WALLS_NAMED { " ..." } else { "" };
        write!(out, ", {} (at {}{more})", count(route.breaks(), "break"), named.join(" "))?;
    }
    writeln!(out, ".")?;
    if let Some(frame) = map.georeference() {
        writeln!(out, "As x,y: from {} to {}.", world::point(frame, start), world::point(frame, end))?;
    }
    if !route.tradeoff().is_empty() {
        writeln!(out, "breaks  cost")?;
    }
    route.tradeoff().iter().try_for_each(|point| writeln!(out, "{:6}  {}", point.breaks, rounded(point.cost)))
}
