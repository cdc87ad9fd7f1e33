//! Where a map lies in the world.

use wallbreak::{Cell, Grid};

use crate::coordinate_system::{CoordinateSystem, GeoKeys};
use crate::error::{ReadError, quote};

/// An affine transform between cells and world coordinates.
///
/// ```
/// use wallbreak::{Cell, Grid};
/// use wallbreak_formats::Georeference;
///
/// // Cells of 10 metres, with the top left corner at 500, 900.
/// let world = Georeference::from_transform([10.0, 0.0, 500.0, 0.0, -10.0, 900.0])?;
/// assert_eq!(world.xy(Cell::new(1, 2)), (525.0, 885.0));
/// assert_eq!(world.cell(&Grid::new(4, 4)?, 529.0, 881.0)?, Cell::new(1, 2));
/// # Ok::<(), wallbreak_formats::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    transform: [f64; 6],
    pub(crate) system: CoordinateSystem,
    /// Whether a point between two rows belongs to the upper one, as in ROS.
    pub(crate) counts_upward: bool,
}

impl Georeference {
    /// From rasterio's `[a, b, c, d, e, f]`: the top left corner of a cell is at `x = a·col + b·row + c`,
    /// `y = d·col + e·row + f`.
    pub fn from_transform(transform: [f64; 6]) -> Result<Self, ReadError> {
        let [a, b, _, d, e, _] = transform;
        if !transform.iter().all(|term| term.is_finite()) || !(a * e - b * d).is_normal() {
            return Err(ReadError::new(format!("the transform {transform:?} gives cells no finite area")));
        }
        Ok(Self { transform, system: CoordinateSystem::default(), counts_upward: false })
    }

    /// Gives it a coordinate system: a code such as `EPSG:32633`, or well-known text.
    pub fn with_crs(mut self, crs: &str) -> Result<Self, ReadError> {
        let refusal = || {
            ReadError::new(format!("a coordinate system is EPSG:CODE or well-known text, not {}", quote(crs)))
        };
        self.system = CoordinateSystem::from_name(crs).ok_or_else(refusal)?;
        if let Some(code) = self.system.code() {
            // Only the register says which codes are of angles. Most of those are in the four thousands.
            let (x, y) = self.point(0.0, 0.0);
            let degrees =
                self.looks_like_degrees() || code / 1000 == 4 && x.abs() <= 361.0 && y.abs() <= 91.0;
            let coded = CoordinateSystem::from_code(code, self.system.degrees.unwrap_or(degrees));
            self.system = CoordinateSystem { wkt: self.system.wkt, ..coded };
        }
        Ok(self)
    }

    /// All but the transform, as text for [`restore`](Self::restore). Not part of the stable API.
    #[doc(hidden)]
    pub fn store(&self) -> String {
        let CoordinateSystem { degrees, epsg, wkt, prj, geo_keys } = &self.system;
        let bits = |keys: &GeoKeys| keys.numbers.iter().map(|number| number.to_bits()).collect::<Vec<_>>();
        let keys = geo_keys.as_ref().map(|keys| (&keys.directory, bits(keys), &keys.text));
        serde_json::json!((self.counts_upward, degrees, epsg, wkt, prj, keys)).to_string()
    }

    /// Not part of the stable API.
    #[doc(hidden)]
    pub fn restore(self, stored: &str) -> Result<Self, ReadError> {
        type Keys = Option<(Vec<u16>, Vec<u64>, String)>;
        let (counts_upward, degrees, epsg, wkt, prj, keys): (_, _, _, _, _, Keys) =
            serde_json::from_str(stored)
                .map_err(|error| ReadError::in_json("no coordinate system", &error))?;
        let geo_keys = keys.map(|(directory, bits, text)| {
            GeoKeys::new(directory, bits.into_iter().map(f64::from_bits).collect(), text.as_bytes())
        });
        Ok(Self { counts_upward, system: CoordinateSystem { degrees, epsg, wkt, prj, geo_keys }, ..self })
    }

    /// Refuses another raster of so many rows and columns whose cells lie elsewhere, or in another coordinate system.
    #[doc(hidden)]
    pub fn check_lines_up(&self, other: &Self, shape: [usize; 2]) -> Result<(), ReadError> {
        // In cells: more than the digits of a header lose.
        const SLACK: f64 = 0.01;
        self.system.check_same(&other.system)?;
        let [rows, cols] = shape.map(|count| count as f64);
        let is_near = |(row, col): (f64, f64)| {
            let [down, across] = self.place(other.point(row, col));
            (down - row).abs().max((across - col).abs()) <= SLACK
        };
        if [(0.0, 0.0), (0.0, cols), (rows, 0.0), (rows, cols)].into_iter().all(is_near) {
            return Ok(());
        }
        let [theirs, ours] = [other, self].map(|world| {
            let ((x, y), (height, width)) = (world.point(0.0, 0.0), world.cell_size());
            format!("cells of {width} by {height} from {x},{y}")
        });
        Err(ReadError::new(format!(
            "it does not line up with the map: it has {theirs}, and the map has {ours}; gdalwarp resamples it"
        )))
    }

    /// How many rows and columns a point lies from the top left corner.
    pub(crate) fn place(&self, (x, y): (f64, f64)) -> [f64; 2] {
        let [a, b, c, d, e, f] = self.transform;
        let (right, up, area) = (x - c, y - f, a * e - b * d);
        [(a * up - d * right) / area, (e * right - b * up) / area]
    }

    /// The six terms, in the order of [`from_transform`](Self::from_transform).
    pub fn transform(&self) -> [f64; 6] {
        self.transform
    }

    /// The EPSG code of the coordinate system, if the file gives one.
    pub fn epsg(&self) -> Option<u32> {
        self.system.epsg.map(u32::from)
    }

    /// The coordinate system as well-known text, if the file gives it so.
    pub fn wkt(&self) -> Option<&str> {
        self.system.wkt.as_deref()
    }

    /// The text for a `.prj` file beside an ASCII raster: the map's own, in whatever form, or else its
    /// well-known text.
    pub fn prj(&self) -> Option<&str> {
        self.system.prj.as_deref().or(self.wkt())
    }

    /// The centre of a cell.
    pub fn xy(&self, cell: Cell) -> (f64, f64) {
        self.point(cell.row as f64 + 0.5, cell.col as f64 + 0.5)
    }

    pub(crate) fn point(&self, row: f64, col: f64) -> (f64, f64) {
        let [a, b, c, d, e, f] = self.transform;
        (a * col + b * row + c, d * col + e * row + f)
    }

    /// The cell of `grid` that holds a point. A point on the line between two cells belongs to the one with
    /// the higher column or row, or on a ROS map the higher x or y. The map's outline belongs to the map.
    pub fn cell(&self, grid: &Grid, x: f64, y: f64) -> Result<Cell, ReadError> {
        // In cells: enough that rounding does not move a point across a line that it was typed on.
        const SLACK: f64 = 1e-7;
        let [down, across] = self.place((x, y));
        let index = |at: f64, len: usize, nudge: f64| {
            (-SLACK..=len as f64 + SLACK).contains(&at).then(|| ((at + nudge) as usize).min(len - 1))
        };
        let row = index(down, grid.rows(), if self.counts_upward { -SLACK } else { SLACK });
        let col = index(across, grid.cols(), SLACK);
        row.zip(col).map(|(row, col)| Cell::new(row, col)).ok_or_else(|| {
            let [west, south, east, north] = self.bounds(grid);
            ReadError::new(format!(
                "the point {x},{y} is off the map, where x runs from {west} to {east} \
                 and y from {south} to {north}; nothing is reprojected"
            ))
        })
    }

    /// The least x and y of `grid`'s outline, then the greatest.
    pub fn bounds(&self, grid: &Grid) -> [f64; 4] {
        let (rows, cols) = (grid.rows() as f64, grid.cols() as f64);
        let corners =
            [(0.0, 0.0), (0.0, cols), (rows, 0.0), (rows, cols)].map(|(row, col)| self.point(row, col));
        let none = [f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY];
        corners.iter().fold(none, |[west, south, east, north], &(x, y)| {
            [west.min(x), south.min(y), east.max(x), north.max(y)]
        })
    }

    /// A cell's height and width in map units, as [`Rules::cell_size`](wallbreak::Rules::cell_size) takes them.
    pub fn cell_size(&self) -> (f64, f64) {
        let [a, b, _, d, e, _] = self.transform;
        (b.hypot(e), a.hypot(d))
    }

    /// Whether map units seem to be degrees, in which lengths mean little. Where the file does not say, tiny
    /// cells at a possible longitude and latitude are taken for degrees.
    pub fn looks_like_degrees(&self) -> bool {
        let ((height, width), (x, y)) = (self.cell_size(), self.point(0.0, 0.0));
        let likely = height.max(width) <= 0.5 && (-181.0..=361.0).contains(&x) && y.abs() <= 91.0;
        self.system.degrees.unwrap_or(likely)
    }
}
