//! `wallbreak connect`.

use std::io::{self, Write};
use std::path::PathBuf;

use wallbreak::{Cell, Status, Tree, TreeQuery};
use wallbreak_formats::{Map, Picture, write};

use crate::failure::{Exit, Outcome};
use crate::options::values::{cell, number, pair};
use crate::options::{Global, MapArgs, OUTPUT, PictureArgs, QUESTION, with};
use crate::words::{Cost, JsonCells, count, rounded};
use crate::{files, output, world};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wallbreak connect rooms.txt --break-cost 3 --show
  wallbreak connect costs.csv --terminal 0,0 --terminal 5,7 --terminal 9,2 --json
  wallbreak connect prison.txt --outside --legend '.=0,#=1'")]
pub struct Args {
    /// A cell to join, in place of the map's T and $ marks. Repeat it for more
    #[arg(long, value_name = "R,C", value_parser = cell, allow_hyphen_values = true, help_heading = QUESTION)]
    terminal: Vec<Cell>,

    /// A cell to join, in the map's own coordinates
    #[arg(long, value_name = "X,Y", value_parser = pair, allow_hyphen_values = true, help_heading = QUESTION)]
    terminal_xy: Vec<[f64; 2]>,

    /// Make the ground all round the map one more terminal
    #[arg(long, help_heading = QUESTION)]
    outside: bool,

    /// Let the tree take walls, each at its cost plus X times its hardness
    #[arg(long, value_name = "X", value_parser = number, allow_hyphen_values = true, help_heading = QUESTION)]
    break_cost: Option<f64>,

    /// Print one JSON object in place of the summary
    #[arg(long, help_heading = OUTPUT)]
    json: bool,

    /// Write the tree as GeoJSON, in the map's own coordinates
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
        files::check([&self.geojson, &self.pictures.image], &map)?;
        let named = [self.terminal.clone(), world::cells(&map, "--terminal-xy", &self.terminal_xy)?].concat();
        let terminals = if named.is_empty() { map.terminals() } else { &named };
        let query = TreeQuery::new(terminals.iter().copied()).outside(self.outside);
        let tree =
            global.solver().connect(map.grid(), &with(query, self.break_cost, TreeQuery::break_cost))?;
        global.report_search(tree.search());
        if let Some(path) = &self.geojson {
            files::write(path, &map, |out| write::tree_geojson(out, &tree, map.georeference()))?;
        }
        output::print(
            |out| if self.json { write_json(out, &tree, &map) } else { self.write_summary(out, &tree) },
        )?;
        if self.pictures.wanted() {
            let picture = Picture::new(map.grid()).terminals(terminals.iter().copied()).tree(&tree);
            self.pictures.draw(&picture, &map, self.json)?;
        }
        Ok(if tree.status() == Status::Found { Exit::Answer } else { Exit::No })
    }

    fn write_summary(&self, out: &mut impl Write, tree: &Tree) -> io::Result<()> {
        if tree.status() != Status::Found {
            let hint =
                if self.break_cost.is_none() { " without walls, which --break-cost allows" } else { "" };
            return writeln!(out, "No tree: the terminals cannot be joined{hint}.");
        }
        write!(out, "Tree of {}: cost {}, ", count(tree.cells().len(), "cell"), rounded(tree.cost()))?;
        match tree.optimal() {
            true => writeln!(out, "proven optimal."),
            false => {
                writeln!(out, "not proven optimal; none costs less than {}.", rounded(tree.lower_bound()))
            }
        }
    }
}

fn write_json(out: &mut impl Write, tree: &Tree, map: &Map) -> io::Result<()> {
    write!(out, r#"{{"status":"{}""#, tree.status().name())?;
    if tree.status() == Status::Found {
        write!(out, r#","cost":{},"cells":{}"#, Cost(tree.cost()), JsonCells(tree.cells()))?;
        write!(out, r#","optimal":{},"lower_bound":{}"#, tree.optimal(), Cost(tree.lower_bound()))?;
        world::write_json(out, map, tree.cells())?;
    }
    writeln!(out, "}}")
}
