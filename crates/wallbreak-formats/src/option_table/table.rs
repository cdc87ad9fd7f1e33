//! The rows. After a change, run `WALLBREAK_UPDATE=1 cargo test` to bring what follows from them up to date.

use std::mem::take;

use wallbreak::Rules;

use super::Ask::{Batch, Field, Prepare, Read, Route, Tree};
use super::FrontEnd::{Command, Npm, Python};
use super::Kind::{
    Cells, Choice, Count, Counts, Legend, Limits, Meaning, Name, Names, Number, Pair, Sides, SlopeCost,
    Switch, Text, Texts,
};
use super::{Group, Options, Refusal, Row};
use crate::error::quote;
use crate::wiring;

/// A setter: `set!(rules.breaks)` calls that method of the rules, and `set!(within)` fills that field.
macro_rules! set {
    ($part:ident . $method:ident (_, _)) => {
        |options, first, second| options.$part = take(&mut options.$part).$method(first, second)
    };
    ($part:ident . $method:ident $(, $convert:ident)?) => {
        |options, value| options.$part = take(&mut options.$part).$method($($convert)?(value))
    };
    ($field:ident $(, $convert:ident)?) => {
        |options, value| options.$field = $($convert)?(value)
    };
}

/// As `set!`, for a value that is parsed from text.
macro_rules! parse {
    ($part:ident . $method:ident) => {
        |options, text| {
            Ok(text.parse().map(|value| options.$part = take(&mut options.$part).$method(value))?)
        }
    };
    ($field:ident) => {
        |options, text| Ok(text.parse().map(|value| options.$field = Some(value))?)
    };
}

fn size(count: u64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

fn keys(options: &mut Options, text: &str) -> Result<(), Refusal> {
    let names = text.split(',').map(str::trim).filter(|_| !text.is_empty());
    options.rules = take(&mut options.rules).keys(names);
    Ok(())
}

fn zones(options: &mut Options, text: &str) -> Result<(), Refusal> {
    for zone in text.split(',').filter(|_| !text.is_empty()) {
        let refusal = || format!("zones are NAME=MEANING,..., but {} has no =", quote(zone));
        let (name, meaning) = zone.split_once('=').ok_or_else(refusal)?;
        options.rules = take(&mut options.rules).zone(name.trim(), meaning.parse()?);
    }
    Ok(())
}

fn diagonal(options: &mut Options, text: &str) -> Result<(), Refusal> {
    options.rules = take(&mut options.rules).diagonal(*options.diagonal.insert(text.parse()?));
    Ok(())
}

fn step_cost(options: &mut Options, text: &str) -> Result<(), Refusal> {
    options.rules = take(&mut options.rules).step_cost(*options.step_cost.insert(text.parse()?));
    Ok(())
}

fn cell_size(options: &mut Options, depth: Option<f64>, [height, width]: [f64; 2]) {
    let rules = take(&mut options.rules).cell_size(height, width);
    options.rules = depth.into_iter().fold(rules, |rules, depth| rules.voxel_size(depth, height, width));
    options.has_cell_size = true;
}

fn gis(options: &mut Options, is_on: bool) {
    let rules = take(&mut options.rules);
    let rules = options.diagonal.into_iter().fold(if is_on { rules.gis() } else { rules }, Rules::diagonal);
    (options.rules, options.gis) = (options.step_cost.into_iter().fold(rules, Rules::step_cost), is_on);
}

const DIAGONALS: &[&str] = &["never", "strict", "cut", "squeeze"];
const HEXAGONS: &[&str] = &["odd-r", "even-r", "odd-q", "even-q"];

#[rustfmt::skip]
const CONNECTIVITY: Row = Row::new("connectivity", "N", Count(set!(rules.connectivity)),
    "In a volume with diagonals: 18 leaves out the moves along all three axes").default("26");

pub static ALL: &[Group] = &[
    BATCH, DEPARTURE, ENDS, STOPS, MOVES, RUNS, BREAKING, TRADEOFF, TREE, NETWORK, TERRAIN, LINE, UNIT,
    READING, WIRING, FIELD, LIMITS, READ,
];

#[rustfmt::skip]
pub const MOVES: Group = Group { heading: "Moves", asks: &[Route, Field, Batch, Prepare], rows: &[
    Row::new("diagonal", "RULE", Choice(DIAGONALS, diagonal),
        "Allow a diagonal move when both side cells are floor (strict), one is (cut), or always (squeeze)"),
    Row::new("diagonal_cost", "X", Number(set!(rules.diagonal_cost)),
        "The length of a diagonal move").default("the square root of 2"),
    CONNECTIVITY,
    Row::new("cell_size", "[DZ,]DY,DX", Sides(cell_size),
        "A cell's height and width, after its depth in a volume: the units of lengths, radii and reaches").default("1,1"),
    Row::new("map_units", "", Switch(set!(map_units)),
        "Take the cell size from the map: metres on a ROS map, and map units on a raster").only(&[Command, Python]),
    Row::new("step_cost", "RULE", Choice(&["entered", "mean"], step_cost),
        "Pay for the cell that a move enters, or for the mean of its two cells").default("entered"),
    Row::new("ride_walls", "", Switch(set!(rules.ride_walls)),
        "Make a move free when both its cells have a wall or solid on one of their sides"),
    Row::new("radius", "R", Number(set!(rules.radius)),
        "Keep out of floor within this distance of a wall or solid"),
    Row::new("avoid_walls", "D,X", Pair(["reach", "cost"], set!(rules.avoid_walls(_, _))),
        "Add X * (1 - d/D) to the cost of floor at a distance d < D from a wall or solid")
        .doc("Add `cost * (1 - d / reach)` to floor at `d < reach` from a wall or solid. Give `[reach, cost]`"),
]};

#[rustfmt::skip]
pub const TERRAIN: Group = Group { heading: "Terrain", asks: MOVES.asks, rows: &[
    Row::new("gis", "", Switch(gis),
        "Move as GIS tools do: --diagonal squeeze --step-cost mean, and --map-units where the map has them")
        .doc("Move as GIS tools do: any diagonal, at the mean of two cells' costs, in the map's units if it has any"),
    Row::new("knight", "", Switch(set!(rules.knight)),
        "Add the eight knight's moves to the diagonal ones"),
    Row::new("max_slope", "UP[,DOWN]", Limits(["up", "down"], set!(rules.max_slope(_, _))),
        "Forbid a move that rises or falls by more than this for each unit of its length: 0.15 is 15%, and inf is no limit")
        .doc("Forbid a move that rises or falls by more than this for each unit of its length. Give one limit, or `[up, down]`"),
    Row::new("slope_cost", "FUNCTION", SlopeCost(set!(rules.slope_cost)),
        "Multiply a move's cost by a factor of its slope: tobler, naismith, or a CSV file of slope,factor")
        .doc("Multiply a move's cost by a factor of its slope: `'tobler'`, `'naismith'`, or rows of `[slope, factor]`"),
]};

#[rustfmt::skip]
pub const LINE: Group = Group { heading: TERRAIN.heading, asks: &[Route], rows: &[
    Row::new("smooth", "", Switch(set!(smooth)),
        "Also straighten the path into a line of few waypoints, which is no dearer"),
]};

#[rustfmt::skip]
pub const NETWORK: Group = Group { heading: "By length", asks: &[Tree], rows: &[
    Row::new("by_length", "", Switch(set!(by_length)),
        "Pay for moves and not for cells: each costs its length times the mean of its two cells"),
    Row::new("diagonal", "RULE", Choice(DIAGONALS, diagonal),
        "Pay by length, with diagonal moves by this rule"),
    CONNECTIVITY,
    Row::new("cell_size", "[DZ,]DY,DX", Sides(cell_size),
        "Pay by length, in cells of this height and width, after their depth in a volume"),
    Row::new("map_units", "", Switch(set!(map_units)),
        "Pay by length, in the map's own units").only(&[Command, Python]),
    Row::new("gis", "", Switch(gis),
        "Pay by length, with any diagonal move, in the map's units if it has any"),
]};

#[rustfmt::skip]
pub const RUNS: Group = Group { heading: "Turns and runs", asks: MOVES.asks, rows: &[
    Row::new("turn_cost", "X", Number(set!(rules.turn_cost)),
        "Add this to each move that changes direction"),
    Row::new("max_turn", "DEGREES", Number(set!(rules.max_turn)),
        "Allow no sharper turn than this. 90 forbids turning back")
        .doc("Allow no sharper turn than this many degrees. 90 forbids turning back"),
    Row::new("min_straight", "N", Count(set!(rules.min_straight)),
        "Ask for at least this many moves in a row in one direction"),
    Row::new("max_straight", "N", Count(set!(rules.max_straight)),
        "Allow at most this many moves in a row in one direction"),
]};

#[rustfmt::skip]
pub const UNIT: Group = Group { heading: "Levels", asks: MOVES.asks, rows: &[
    Row::new("keys", "A,B", Texts(keys),
        "The keys that are held from the start"),
    Row::new("portal_cost", "X", Number(set!(rules.portal_cost)),
        "The cost of going from one portal to another of its name").default("0"),
    Row::new("footprint", "H,W", Counts(["rows", "cols"], |options, rows, cols| {
        options.rules = take(&mut options.rules).footprint(size(rows), size(cols));
        options.footprint = Some([size(rows), size(cols)]);
    }),
        "The rows and columns that the unit covers. Its position is the top left cell of those"),
    Row::new("snap_start", "R", Number(|options, reach| {
        (options.rules, options.snaps) = (take(&mut options.rules).snap_start(reach), true);
    }),
        "Replace a start that is not floor by the nearest floor within this distance"),
]};

#[rustfmt::skip]
pub const READING: Group = Group { heading: UNIT.heading, asks: &[Route, Field, Batch, Prepare, Tree], rows: &[
    Row::new("zone", "NAME=MEANING,...", Texts(zones),
        "What the cells of each zone are to this unit: a cost, a wall or solid. A zone left out is solid"),
    // The command's goes with the map.
    Row::new("hex", "LAYOUT", Choice(HEXAGONS, parse!(rules.hex)),
        "Read the cells as hexagons, with the odd or even rows shoved right, or columns down").only(&[Python, Npm]),
]};

#[rustfmt::skip]
pub const WIRING: Group = Group { heading: UNIT.heading, asks: &[Read], rows: &[
    Row::new("hex", "LAYOUT", Choice(HEXAGONS, parse!(read.hex)),
        "Read the cells as hexagons, with the odd or even rows shoved right, or columns down"),
    Row::new("fence", "R,C:R,C", Texts(|options, text| Ok(wiring::fence(text).map(|fence| options.read.wiring.fences.push(fence))?)),
        "A thin wall between two cells that share a side").doc("Thin walls, each as two cells that share a side"),
    Row::new("link", "R,C:R,C[:COST]", Texts(|options, text| Ok(wiring::link(text).map(|link| options.read.wiring.links.push(link))?)),
        "A one-way link from a cell to any other, at a cost of 0 unless one is given")
        .doc("One-way links, each as two cells and perhaps a cost, which is otherwise 0"),
]};

#[rustfmt::skip]
pub const BREAKING: Group = Group { heading: "Breaking and time", asks: MOVES.asks, rows: &[
    Row::new("breaks", "K", Count(set!(rules.breaks)),
        "Allow at most this many breaks")
        .doc("Allow at most this many breaks. Each move into a wall uses its hardness"),
    Row::new("break_cost", "X", Number(set!(rules.break_cost)),
        "Allow breaking, at this cost for each break on top of the move"),
    Row::new("fewest_breaks", "", Switch(set!(rules.fewest_breaks)),
        "Allow breaking, and ask for the fewest breaks first, then the least cost"),
    Row::new("break_when", "PATTERN", Text(parse!(rules.break_when)),
        "Allow breaking, at the ticks where this repeating pattern has a 1. Day and night is 10")
        .doc("Allow breaking, at the ticks where this repeating pattern has a 1. Day and night is `'10'`"),
    Row::new("wait_cost", "X", Number(set!(rules.wait_cost)),
        "The cost of waiting a tick, which any pattern or gate allows").default("1"),
]};

#[rustfmt::skip]
pub const TRADEOFF: Group = Group { heading: BREAKING.heading, asks: &[Route], rows: &[
    Row::new("tradeoff", "", Switch(set!(rules.tradeoff)),
        "Allow breaking, and also list the least cost for each number of breaks that lowers it"),
]};

#[rustfmt::skip]
pub const DEPARTURE: Group = Group { heading: "Question", asks: &[Route, Field], rows: &[
    // The command has `--to outside`.
    Row::new("outside", "", Switch(set!(outside)),
        "Make every cell of the map's edge a goal too").only(&[Python, Npm]),
    Row::new("max_cost", "X", Number(set!(max_cost, Some)),
        "Consider only routes that cost at most this much"),
    Row::new("start_tick", "T", Count(set!(start_tick)),
        "The tick of the first move, for a unit that is on its way").default("0"),
    Row::new("heading", "DIRECTION", Choice(&["n", "ne", "e", "se", "s", "sw", "w", "nw"], parse!(heading)),
        "The direction of that unit's last move").doc("The direction of the last move before the start"),
    Row::new("run", "N", Count(set!(run)),
        "How many moves it has just made in that direction").doc("How many moves were just made in that direction").default("0"),
    Row::new("block", "R,C", Cells(|options, cells| options.block.extend(cells)),
        "Make a cell solid for this question alone").doc("Cells that are solid for this question alone"),
]};

#[rustfmt::skip]
pub const ENDS: Group = Group { heading: DEPARTURE.heading, asks: &[Route], rows: &[
    Row::new("within", "R", Number(set!(within)),
        "End on any cell within this distance of a goal, which may then be blocked"),
    Row::new("closest", "", Switch(set!(closest)),
        "Where no goal can be reached, end at the reachable cell nearest to one"),
]};

#[rustfmt::skip]
pub const STOPS: Group = Group { heading: DEPARTURE.heading, asks: &[Route], rows: &[
    Row::new("via", "R,C", Cells(|options, cells| options.via.extend(cells)),
        "A stop, in the order given. With no goal, the route ends on its last stop")
        .doc("Stops, in this order. With no goal, the route ends on its last stop"),
    Row::new("visit", "R,C", Cells(|options, cells| options.visit.extend(cells)),
        "A stop, in whatever order is best").doc("Up to 64 stops, in whatever order is best"),
]};

#[rustfmt::skip]
pub const TREE: Group = Group { heading: DEPARTURE.heading, asks: &[Tree], rows: &[
    Row::new("outside", "", Switch(set!(outside)),
        "Make the ground all round the map one more terminal"),
    Row::new("break_cost", "X", Number(set!(tree_break_cost, Some)),
        "Let the tree take walls, each at its cost plus X times its hardness")
        .doc("Let the tree take walls, each at its cost plus this much times its hardness"),
]};

#[rustfmt::skip]
pub const FIELD: Group = Group { heading: LIMITS.heading, asks: &[Field], rows: &[
    Row::new("threads", "N", Count(set!(threads, size)),
        "Use at most this many threads").default("one for each core, on a large map").only(&[Command, Python]),
]};

#[rustfmt::skip]
pub const BATCH: Group = Group { heading: "Batch", asks: &[Batch], rows: &[
    Row::new("threads", "N", Count(set!(threads, size)),
        "Use at most this many threads").default("one for each core").only(&[Command, Python]),
    Row::new("prepare", "WHEN", Choice(&["auto", "always", "never"], parse!(prepare)),
        "Whether to work out first what makes many routes faster. `auto` does if the batch will repay it")
        .default("auto"),
    Row::new("max_cost", "X", Number(set!(max_cost, Some)),
        "Give inf for any route that costs more than this"),
]};

// The command's `--max-memory` takes units, and serves every subcommand.
#[rustfmt::skip]
pub const LIMITS: Group = Group { heading: "General", asks: &[Route, Field, Tree, Batch], rows: &[
    Row::new("max_work", "N", Count(set!(limits.max_work)),
        "Stop with the status `out_of_work` after about this many cells are visited").only(&[Python]),
    Row::new("max_memory", "BYTES", Count(set!(limits.max_memory)),
        "Raise `MemoryError` rather than use more bytes than this").default("16 GiB").only(&[Python]),
]};

#[rustfmt::skip]
pub const READ: Group = Group { heading: "Reading the map", asks: &[Read], rows: &[
    Row::new("format", "FORMAT", Text(parse!(read.format)),
        "Read it as chars, table, json, movingai, 3dmap, png, pgm, bmp, ros, npy, asc, grass, xyz, geotiff or tiled"),
    Row::new("legend", "SYMBOL=MEANING,...", Legend(set!(read.legend)),
        "What symbols or numbers mean: a cost, wall, wall:HARDNESS, solid, gate:PATTERN, oneway:DIRS, key:NAME, door:NAME, portal:NAME, zone:NAME, start, goal or terminal")
        .doc("What symbols or numbers mean, as in --legend ~=5,D=gate:10"),
    Row::new("volume", "", Switch(set!(read.volume)),
        "Read layers: text parted by blank lines, the pages of a TIFF, or an array with an axis of length 1").only(&[Command, Python]),
    Row::new("as_elevation", "", Switch(set!(read.as_elevation)),
        "The map holds heights, and all floor costs 1"),
    Row::new("skip_lines", "N", Count(set!(read.skip_lines, size)),
        "Text: the map starts after exactly this many lines"),
    Row::new("skip_columns", "N", Count(set!(read.skip_columns, size)),
        "Table: leave out this many cells at the start of each row"),
    Row::new("decimal", "point|comma", Choice(&["point", "comma"], parse!(read.decimal)),
        "Table: whether a point or a comma starts the fraction of a number"),
    Row::new("threshold", "LEVEL", Number(set!(read.threshold)),
        "Picture: grey levels below this, from 0 to 255, are wall").default("128"),
    Row::new("invert", "", Switch(set!(read.invert)),
        "Picture: swap dark and light"),
    Row::new("grey_cost", "", Switch(set!(read.grey_cost)),
        "Picture: each pixel is floor, and costs its grey level"),
    Row::new("unknown", "MEANING", Meaning(parse!(read.unknown)),
        "ROS map: what unknown cells are, such as floor, wall or a cost").default("solid"),
    Row::new("layer", "NAME", Names(set!(read.layer)),
        "Tiled map: this layer's tiles or objects are walls, or with --wall-property, the ones read")
        .doc("Tiled map: the tiles of these layers are walls, or with a wall property, the ones read"),
    Row::new("wall_property", "NAME", Name(set!(read.wall_property)),
        "Tiled map: tiles, objects and layers on which this property is true are walls"),
    Row::new("cost_property", "NAME", Name(set!(read.cost_property)),
        "Tiled map: tiles, objects and layers that have this property cost its value"),
    Row::new("meaning_property", "NAME", Name(set!(read.meaning_property)),
        "Tiled map: tiles, objects and layers that have this property mean what it would in a legend"),
    Row::new("collision_shapes", "", Switch(set!(read.collision_shapes)),
        "Tiled map: the collision shapes of tiles are walls"),
]};
