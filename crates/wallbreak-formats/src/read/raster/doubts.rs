//! Rasters that are read as costs, but look like something else.

use wallbreak::{Cell, Grid, Terrain};

use crate::error::quote;
use crate::format::Format;
use crate::legend::{Legend, as_boolean};
use crate::map::Map;
use crate::read::symbols::ONLY_BITS;

/// Says so if a raster seems to be a maze. `white` is the level of white, if it could be a picture, and
/// whether the file swaps that with black.
pub(super) fn add_note(map: &mut Map, legend: &Legend, white: Option<(f64, bool)>) {
    if legend.of_heights {
        return;
    }
    let strays = legend.words().filter(|&word| as_boolean(word).is_none() && word != Legend::BLANK);
    map.notes.extend(
        strays
            .take(1)
            .map(|word| format!("the legend names {}, but a raster holds only numbers", quote(word))),
    );
    if legend.has_numbers() {
        return map.notes.extend(unnamed_classes(&map.grid, legend));
    }
    let (grid, kind) = (&map.grid, if map.format == Format::Npy { "an array" } else { "a TIFF" });
    let as_picture = white.and_then(|(top, swapped)| {
        let (black, white) = if swapped { (top, 0.0) } else { (0.0, top) };
        // Smoothed edges put greys between the two.
        let cure = match other_costs(grid, top, grid.rows() * grid.cols() / 4)? {
            0 => format!("give --legend {black}=wall,{white}=floor"),
            _ => "save it as PNG".into(),
        };
        let levels = if top == 1.0 { " of 0 and 1" } else { "" };
        Some(format!(
            "this looks like a black and white picture, but {kind} is read as costs{levels}, \
             so black is floor of cost {black}; for walls, {cure}"
        ))
    });
    map.notes.extend(as_picture.or_else(|| {
        other_costs(grid, 1.0, 0)?;
        Some(format!(
            "{ONLY_BITS}, and a raster's are read as costs; for a maze, give --legend 0=floor,1=wall"
        ))
    }));
}

/// Names the classes that a legend has left out, if it gives others their costs.
fn unnamed_classes(grid: &Grid, legend: &Legend) -> Option<String> {
    const MOST_CLASSES: usize = 16;
    let mut costs: Vec<_> = legend.costs_of_numbers().collect();
    let (named, mut last) = (Some(costs.len()).filter(|&named| named > 0)?, f64::NAN);
    for cell in (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| Cell::new(row, col))) {
        if let Terrain::Floor(cost) = grid.get(cell)?
            && std::mem::replace(&mut last, cost) != cost
            && !costs.contains(&cost)
        {
            (cost.fract() == 0.0 && costs.len() < named + MOST_CLASSES).then(|| costs.push(cost))?;
        }
    }
    costs[named..].sort_by(f64::total_cmp);
    let classes: Vec<_> = costs[named..].iter().map(f64::to_string).collect();
    classes
        .first()
        .map(|_| format!("the legend leaves out {}; such a cell costs its own number", classes.join(", ")))
}

/// How many cells cost neither 0 nor `top`, if both of those occur and there are no more than `most` others.
fn other_costs(grid: &Grid, top: f64, most: usize) -> Option<usize> {
    let (mut has_zero, mut has_top, mut others) = (false, false, 0);
    for row in 0..grid.rows() {
        for col in 0..grid.cols() {
            match grid.get(Cell::new(row, col))? {
                Terrain::Floor(0.0) => has_zero = true,
                Terrain::Floor(cost) if cost == top => has_top = true,
                Terrain::Floor(_) if others == most => return None,
                Terrain::Floor(_) => others += 1,
                _ => {}
            }
        }
    }
    (has_zero && has_top).then_some(others)
}
