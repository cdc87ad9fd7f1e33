//! `wallbreak matrix`.

use std::io::Write;
use std::path::PathBuf;

use wallbreak::Route;
use wallbreak::fallible::collected;
use wallbreak_formats::{FeatureOptions, Features, Map, write};

use crate::failure::{Exit, Failure, Outcome};
use crate::features::{self, Sites};
use crate::files::{self, Writer};
use crate::options::{BatchArgs, Global, OUTPUT};
use crate::words::Cost;
use crate::{output, world};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Line i, field j is the cost from point i to point j.

Examples:
  wallbreak matrix town.txt stops.csv --diagonal strict > costs.csv
  wallbreak matrix costs.tif towns.geojson --gis --id-field name --paths roads.geojson")]
pub struct Args {
    /// CSV of row,col, or with a header that names x and y; or features, as in GeoJSON [default: the map's T and $ marks, in reading order]
    #[arg(index = 2)]
    points: Option<PathBuf>,

    #[command(flatten)]
    batch: BatchArgs,

    /// Write the routes too, as GeoJSON: each with its from, to, cost and length
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    #[arg(value_parser = files::named_for("GeoJSON", &["geojson", "json"]))]
    paths: Option<PathBuf>,

    /// The property or column that holds each point's id, for --paths [default: its label, or its number from 1]
    #[arg(long, value_name = "NAME", requires = "points", help_heading = OUTPUT)]
    id_field: Option<String>,
}

impl Args {
    pub fn run(self, map: &Map, global: &Global) -> Outcome {
        let options = self.batch.flags.on(map)?;
        self.batch.flags.note_lengths(map, &options, self.points.is_some());
        self.paths.iter().try_for_each(|_| map.grid().shape().check_flat("paths"))?;
        let how = self.id_field.iter().fold(FeatureOptions::new(), FeatureOptions::id_field);
        let (features, cells) = match &self.points {
            Some(path) => (features::read(path, map, &how, Some(&options.rules))?, &[][..]),
            None => (Features::default(), map.terminals()),
        };
        let writer =
            Writer::new(&[&self.batch.flags.inputs(map), features.files()].concat(), &[&self.paths])?;
        let sites = Sites { features: &features, cells };
        let points = collected(sites.areas().map(<[_]>::to_vec))?;
        if points.is_empty() {
            return Err(Failure::new("there are no points: give a file of them, or mark them with T"));
        }
        let (asked, len) = ((map.grid(), &options), points.len().saturating_mul(points.len()));
        let costs = match &self.paths {
            None => {
                BatchArgs::run(asked, global, len, |batch| batch.cost_matrix(&points, &points))?.into_vec()
            }
            Some(path) => {
                let routes =
                    BatchArgs::run(asked, global, len, |batch| batch.route_matrix(&points, &points))?;
                let ids = collected(sites.ids())?;
                let ends = (0..len).map(|at| [at / points.len(), at % points.len()]);
                let apart = ends.zip(&routes).filter(|([from, to], _)| from != to);
                let named = apart.map(|(ends, route)| (ends.map(|end| &*ids[end]), route));
                writer.write(path, |out| write::routes_geojson(out, named, map.georeference()))?;
                world::warn_of_unnamed_system(map);
                collected(routes.iter().map(Route::cost))?
            }
        };
        options.notes_on_starts(map.grid(), points.iter().flatten().copied())?.iter().for_each(output::note);
        output::print(|out| {
            costs.iter().zip(1..).try_for_each(|(&cost, count)| {
                write!(out, "{}{}", Cost(cost), if count % points.len() == 0 { '\n' } else { ',' })
            })
        })?;
        Ok(Exit::Answer)
    }
}
