//! Heights and direction costs, which come in files of their own.

use crate::error::ReadError;
use crate::map::Map;

impl Map {
    /// Gives the cells the heights of a map that was read [as elevation](crate::ReadOptions::as_elevation). The two must
    /// have one size, and line up if both have coordinates. If only the heights have those, the map takes them.
    ///
    /// ```
    /// use wallbreak::Cell;
    /// use wallbreak_formats::{Map, ReadOptions};
    ///
    /// let mut map = Map::from_bytes(b"S.E\n", None, &ReadOptions::new())?;
    /// map.set_elevation(&Map::from_bytes(b"0,-2.5,1\n", None, &ReadOptions::new().as_elevation(true))?)?;
    /// assert_eq!(map.grid().elevation_at(Cell::new(0, 1)), Some(-2.5));
    /// # Ok::<(), wallbreak_formats::ReadError>(())
    /// ```
    pub fn set_elevation(&mut self, heights: &Self) -> Result<(), ReadError> {
        self.check_flat("elevation")?;
        self.check_lines_up(heights)?;
        if !heights.grid.has_elevation() {
            return Err(ReadError::new("it was not read as elevation"));
        }
        self.grid.set_elevation_of(&heights.grid)?;
        self.georeference = self.georeference.take().or(heights.georeference.clone());
        self.files.extend_from_slice(&heights.files);
        Ok(())
    }

    /// Gives the cells the [direction costs](wallbreak::Grid::set_direction_costs) in a NumPy file, whose shape is the
    /// rows, the columns, and 4 or 8.
    #[cfg(feature = "npy")]
    pub fn read_direction_costs(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        self.check_flat("direction costs")?;
        let factors = crate::read::read_factors(
            crate::input::Input::from_bytes(bytes),
            [self.grid.rows(), self.grid.cols()],
        )?;
        Ok(self.grid.set_direction_costs(&factors)?)
    }

    pub(crate) fn check_flat(&self, what: &'static str) -> Result<(), ReadError> {
        Ok(self.grid.shape().check_flat(what)?)
    }

    /// Refuses another raster whose cells are not this one's.
    pub(crate) fn check_lines_up(&self, other: &Self) -> Result<(), ReadError> {
        let [theirs, ours] = [other, self].map(|map| map.grid.shape());
        let worlds = self.georeference.as_ref().zip(other.georeference.as_ref());
        worlds.map_or(Ok(()), |(ours, theirs)| ours.system.check_same(&theirs.system))?;
        if theirs != ours {
            let [theirs, ours] =
                [theirs, ours].map(|shape| shape.sides().to_string().replace(',', " by ") + " cells");
            return Err(ReadError::new(format!(
                "it does not line up with the map: it has {theirs}, and the map has {ours}"
            )));
        }
        worlds.map_or(Ok(()), |(own, other)| own.check_lines_up(other, [ours.rows, ours.cols]))
    }
}
