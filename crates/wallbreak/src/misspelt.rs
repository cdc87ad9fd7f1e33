//! Names of zones and keys that seem to be misspelt.
//!
//! One unit's rules serve many maps, so a name that a map lacks is no error. It is in doubt only where the map has
//! another that nothing answers to.

use crate::grid::Grid;
use crate::rules::Rules;
use crate::terrain::Kind;

impl Rules {
    /// A warning for a zone, and one for a key, that seems to be misspelt. Not part of the stable API.
    #[doc(hidden)]
    pub fn misspelt(&self, grid: &Grid) -> Vec<String> {
        let mut warnings = Vec::new();
        let names = |kind| {
            let specials = grid.layers().palette.iter().flatten();
            specials.filter(move |special| special.kind() == kind).filter_map(|special| special.name())
        };
        let lacks = |kind, name: &str| names(kind).all(|own| own != name);
        if let Some(stray) = self.zones.keys().find(|name| lacks(Kind::Zone, name))
            && let Some(left_out) = names(Kind::Zone).find(|&name| !self.zones.contains_key(name))
        {
            warnings.push(format!(
                "the map has no zone '{stray}'; its zone '{left_out}' is left out, and so is solid"
            ));
        }
        if let Some(stray) = self.keys.iter().find(|name| lacks(Kind::Door, name))
            && let Some(locked) =
                names(Kind::Door).find(|&name| !self.keys.contains(name) && lacks(Kind::Key, name))
        {
            warnings.push(format!(
                "the map has no door for the key '{stray}', and no key for its door '{locked}'"
            ));
        }
        warnings
    }
}
