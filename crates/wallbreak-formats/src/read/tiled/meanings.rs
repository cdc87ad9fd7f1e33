//! Which tiles are walls and what they cost, by the layers and properties that the user names.

use std::collections::{BTreeSet, HashMap};

use wallbreak::Terrain;

use super::document::{Document, Layer, Properties};
use crate::error::{ReadError, quote};
use crate::legend::Meaning;
use crate::options::ReadOptions;

/// A message lists no more names than this.
const MOST_LISTED: usize = 30;

/// What a layer adds to the map.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Unused,
    /// Each of its tiles is a wall.
    Walls,
    /// Each of its tiles means what its properties or the legend say.
    Tiles,
}

/// The role of each layer.
pub(super) fn roles(document: &Document, options: &ReadOptions) -> Result<Vec<Role>, ReadError> {
    let refuse = |cause: String| Err(ReadError::new(format!("{cause}. {}", offers(document))));
    let by_tile = options.wall_property.is_some() || !options.legend.is_empty();
    if !by_tile && options.layers.is_empty() && options.cost_property.is_none() {
        return refuse(
            "a Tiled map does not say what its walls are: give --layer NAME or --wall-property NAME".into(),
        );
    }
    let is_named = |layer: &Layer, name: &String| layer.path.contains(name) || layer.path.join("/") == *name;
    for name in &options.layers {
        let mut named = document.layers.iter().filter(|layer| is_named(layer, name)).peekable();
        if named.peek().is_none() {
            return refuse(format!("there is no layer {}", quote(name)));
        }
        if named.all(|layer| layer.patches.is_none()) {
            return refuse(format!("the layer {} holds objects or an image, and no tiles", quote(name)));
        }
    }
    let on_layers = |name: &String| document.layers.iter().any(|layer| layer.properties.contains_key(name));
    for name in options.wall_property.iter().filter(|name| !on_layers(name)).chain(&options.cost_property) {
        if !tiles(document).any(|(_, properties)| properties.contains_key(name)) {
            return refuse(format!("no tile has the property {}", quote(name)));
        }
    }
    let role = |layer: &Layer| match options.layers.iter().any(|name| is_named(layer, name)) {
        true if !by_tile => Role::Walls,
        false if !options.layers.is_empty() && (by_tile || options.cost_property.is_none()) => Role::Unused,
        _ if is_wall(&layer.properties, options) => Role::Walls,
        _ => Role::Tiles,
    };
    Ok(document.layers.iter().map(role).collect())
}

/// The meanings that properties give, by tile id.
pub(super) fn by_id(document: &Document, options: &ReadOptions) -> Result<HashMap<u32, Meaning>, ReadError> {
    let mut meanings = HashMap::new();
    for (id, properties) in tiles(document) {
        let cost = options.cost_property.as_ref().and_then(|name| properties.get(name)).map(|value| {
            let cost = value.trim().parse().ok().filter(|cost: &f64| *cost >= 0.0);
            cost.ok_or_else(|| {
                ReadError::new(format!("tile {id} costs {}, but a cost is a number from 0 up", quote(value)))
            })
        });
        let terrain = match (cost.transpose()?, is_wall(properties, options)) {
            (Some(f64::INFINITY), _) => Terrain::Solid,
            (cost, true) => Terrain::Wall { cost: cost.unwrap_or(1.0), hardness: 1 },
            (Some(cost), false) => Terrain::Floor(cost),
            (None, false) => continue,
        };
        meanings.insert(id, Meaning::Terrain(terrain));
    }
    Ok(meanings)
}

fn tiles<'a>(document: &'a Document) -> impl Iterator<Item = (u32, &'a Properties)> {
    let sets = document.tile_sets.iter();
    sets.flat_map(|set| {
        set.tiles.iter().map(|(id, properties)| (set.first_id.saturating_add(*id), properties))
    })
}

fn is_wall(properties: &Properties, options: &ReadOptions) -> bool {
    let value = options.wall_property.as_ref().and_then(|name| properties.get(name));
    let is_false = |value: &str| {
        ["", "false", "no"].iter().any(|no| no.eq_ignore_ascii_case(value)) || value.parse() == Ok(0.0)
    };
    value.is_some_and(|value| !is_false(value.trim()))
}

/// The layers and properties that can be named.
fn offers(document: &Document) -> String {
    let list = |names: Vec<String>| match names.len() {
        0 => "none".into(),
        1..=MOST_LISTED => names.join(", "),
        _ => names[..MOST_LISTED].join(", ") + " and more",
    };
    let layers = document.layers.iter().filter(|layer| layer.patches.is_some());
    let owners = tiles(document)
        .map(|(_, properties)| properties)
        .chain(layers.clone().map(|layer| &layer.properties));
    let properties: BTreeSet<_> = owners.flat_map(Properties::keys).collect();
    format!(
        "Its tile layers: {}. Its tile properties: {}",
        list(layers.map(|layer| quote(&layer.path.join("/"))).collect()),
        list(properties.into_iter().map(|name| quote(name)).collect()),
    )
}
