//! What lies under the answer: each cell's ground, and the ranges that the scales cover.

use std::collections::BTreeSet;
use std::ops::Range;

use wallbreak::{Cell, Kind, Terrain, Voxel};

use super::color::Color;
use super::layers::Layers;
use super::{Picture, Symbol};

/// The least and the greatest of some costs.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Span {
    const EMPTY: Self = Self { min: f64::INFINITY, max: f64::NEG_INFINITY, whole: true };

    fn add(&mut self, cost: f64) {
        (self.min, self.max) = (self.min.min(cost), self.max.max(cost));
        self.whole &= cost as u64 as f64 == cost;
    }

    /// Where a cost lies, from 0 at the least to 1 at the greatest.
    pub fn share(self, cost: f64) -> f64 {
        if self.max > self.min { ((cost - self.min) / (self.max - self.min)).clamp(0.0, 1.0) } else { 0.0 }
    }
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Area {
    /// Grows an area, or begins one, to hold a cell.
    pub fn take_in(area: &mut Option<Self>, Cell { row, col }: Cell) {
        let Self { rows, cols } = area.get_or_insert(Self { rows: row..row + 1, cols: col..col + 1 });
        *rows = rows.start.min(row)..rows.end.max(row + 1);
        *cols = cols.start.min(col)..cols.end.max(col + 1);
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.rows.flat_map(move |row| self.cols.clone().map(move |col| Cell::new(row, col)))
    }

    /// The same part of another layer, given one of the first.
    pub fn in_layer(&self, layer: usize, layers: &Layers) -> Self {
        let first = layer * layers.shape.rows;
        Self { rows: first + self.rows.start..first + self.rows.end, cols: self.cols.clone() }
    }

    /// The part at `row` and `col`, when the area is cut into parts of `size` rows and columns.
    pub fn part(&self, row: usize, col: usize, size: [usize; 2]) -> Self {
        let cut =
            |all: &Range<usize>, at, size| all.start + at * size..all.end.min(all.start + (at + 1) * size);
        Self { rows: cut(&self.rows, row, size[0]), cols: cut(&self.cols, col, size[1]) }
    }
}

pub struct Survey<'a> {
    picture: &'a Picture<'a>,
    /// Its first layer.
    pub map: Area,
    pub layers: Layers,
    /// The costs that a scale shows: the field's if there is one, or else the floor's.
    pub span: Span,
    /// Whether it shows heights instead, as all floor has one cost.
    pub shows_heights: bool,
    /// The cost of [`Symbol::Floor`].
    pub plain_cost: f64,
    /// Around the cells that the field reaches, in any layer.
    pub reached: Option<Area>,
    /// Sorted.
    link_starts: Vec<Cell>,
}

impl<'a> Survey<'a> {
    pub fn of(picture: &'a Picture, overlay: &[(Cell, Symbol)]) -> Self {
        let (shape, mut span, mut reached) = (picture.grid.shape(), Span::EMPTY, None);
        let (map, mut touched, mut last) =
            (Area { rows: 0..shape.rows, cols: 0..shape.cols }, BTreeSet::new(), None);
        touched.extend(overlay.iter().map(|&(cell, _)| shape.voxel(cell).layer));
        for cell in (Area { rows: 0..picture.grid.rows(), ..map.clone() }).cells() {
            if let Some(field) = picture.field {
                let cost = field.cost(cell);
                if cost.is_finite() {
                    span.add(cost);
                    let Voxel { layer, row, col } = shape.voxel(cell);
                    Area::take_in(&mut reached, Cell::new(row, col));
                    if last.replace(layer) != Some(layer) {
                        touched.insert(layer);
                    }
                }
            } else if let Some(Terrain::Floor(cost)) = picture.grid.get(cell) {
                span.add(cost);
            }
        }
        let plain_cost = if span.whole && span.min == 0.0 && span.max <= 1.0 { 0.0 } else { 1.0 };
        let shows_heights = picture.field.is_none() && picture.grid.has_elevation() && span.min == span.max;
        if shows_heights {
            span = Span::EMPTY;
            map.clone()
                .cells()
                .filter_map(|cell| picture.grid.elevation_at(cell))
                .for_each(|height| span.add(height));
        }
        Self {
            picture,
            map,
            layers: Layers::pick(shape, &touched, !picture.route.is_empty() || !picture.tree.is_empty()),
            span,
            shows_heights,
            plain_cost,
            reached,
            link_starts: picture.grid.links().map(|link| link.0).collect(),
        }
    }

    /// What the key calls a symbol.
    pub fn word(&self, symbol: Symbol) -> &'a str {
        if self.shows_heights && symbol == Symbol::CostlyFloor { "height" } else { self.picture.word(symbol) }
    }

    /// The colour of a number of the field.
    pub fn heat(&self, cost: f64) -> Color {
        if self.picture.has_regions() { Color::region(cost) } else { Color::heat(self.span.share(cost)) }
    }

    /// A cell's symbol, with its cost where the scale applies and 0 elsewhere.
    #[inline]
    #[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
    pub fn ground(&self, cell: Cell) -> (Symbol, f64) {
        let field_cost = self.picture.field.map(|field| field.cost(cell));
        if let Some(cost) = field_cost.filter(|cost| cost.is_finite()) {
            return (Symbol::Reached, cost);
        }
        let terrain = self.picture.grid.get(cell).unwrap_or(Terrain::Solid);
        let (cost, _) = terrain.to_numbers();
        let floor =
            |symbol, cost| if field_cost.is_some() { (Symbol::Unreached, 0.0) } else { (symbol, cost) };
        match terrain.kind() {
            Kind::Floor if self.link_starts.binary_search(&cell).is_ok() => floor(Symbol::Link, 0.0),
            Kind::Floor if self.shows_heights => {
                (Symbol::CostlyFloor, self.picture.grid.elevation_at(cell).unwrap_or(0.0))
            }
            Kind::Floor if cost == self.plain_cost => floor(Symbol::Floor, cost),
            Kind::Floor => floor(Symbol::CostlyFloor, cost),
            Kind::Gate => floor(Symbol::Gate, 0.0),
            Kind::OneWay => floor(Symbol::OneWay, 0.0),
            Kind::Key => floor(Symbol::Key, 0.0),
            Kind::Door => floor(Symbol::Door, 0.0),
            Kind::Portal => floor(Symbol::Portal, 0.0),
            Kind::Zone => floor(Symbol::Zone, 0.0),
            Kind::Wall => (Symbol::Wall, 0.0),
            Kind::Solid => (Symbol::Solid, 0.0),
        }
    }
}

/// A cost in few characters: exact if it is whole and below ten million, or else to about three digits.
pub fn label(cost: f64) -> String {
    if cost < 0.0 {
        return format!("-{}", label(-cost));
    } else if cost != 0.0 && !(0.001..1e7).contains(&cost) {
        return format!("{cost:.2e}");
    }
    let decimals = [100.0, 10.0, 1.0, 0.1, 0.01].iter().take_while(|&&bound| cost < bound).count();
    let text = format!("{cost:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// The least of 1, 2, 5, 10, 20, 50 and so on that is at least `least`.
pub fn round_step(least: usize) -> usize {
    let steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| 10usize.pow(power).saturating_mul(digit)));
    steps.into_iter().find(|&step| step >= least).unwrap_or(least)
}
