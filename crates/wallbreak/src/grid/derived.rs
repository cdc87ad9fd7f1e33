//! Data that is worked out from a grid once, shared by every search, and repaired when the grid is edited.

use std::any::Any;
use std::sync::{Arc, PoisonError, RwLock};

use super::layers::Layers;
use crate::cell::Cell;
use crate::terrain::Terrain;

/// A grid keeps this many values of one type, each for other rules.
const KEPT_OF_EACH_TYPE: usize = 4;
/// Or between these many of a type that gives its size: the more if they fit in [`KEPT_BYTES`].
const KEPT_BY_SIZE: [usize; 2] = [8, 64];
const KEPT_BYTES: usize = 128 << 20;

/// One cell's change.
pub(crate) struct Edit<'a> {
    pub cell: Cell,
    pub before: &'a Terrain,
    pub cost_before: f64,
    pub after: &'a Terrain,
}

impl Edit<'_> {
    /// Whether the cell became floor, or ceased to be.
    pub fn changes_floor(&self) -> bool {
        self.before.is_floor() != self.after.is_floor()
    }
}

/// What lies between cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wiring {
    Fences,
    Links,
    /// Slopes and direction costs.
    Factors,
}

/// Something that a grid keeps for its searches.
pub(crate) trait Derived: Any + Send + Sync {
    /// Follows an edit, which `layers` already shows, and ends up as if built anew. Returns false to be
    /// dropped instead, which is right when the edit's effect is not local.
    fn repair(&mut self, layers: &Layers, edit: &Edit) -> bool;

    /// About the memory that it takes, if it is of a type that many rules each need their own of.
    fn bytes(&self) -> Option<usize> {
        None
    }

    /// Whether it follows the journal, and so can go with an edited copy of its grid.
    fn catches_up(&self) -> bool {
        false
    }

    /// Whether it stays right when that changes.
    fn outlasts(&self, _: Wiring) -> bool {
        false
    }
}

#[derive(Default)]
pub(crate) struct Cache(RwLock<Vec<Arc<dyn Derived>>>);

impl Cache {
    /// The kept value of type `T` that `fits`.
    pub fn find<T: Derived>(&self, fits: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let kept = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().find(|value| as_type(value).is_some_and(&fits))?;
        (Arc::clone(found) as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    /// The kept value that `fits`, or else a new one, which is kept from now on.
    ///
    /// No lock is held while building, so a build may use the cache too, and two threads may both build.
    pub fn find_or_build<T: Derived, E>(
        &self,
        fits: impl Fn(&T) -> bool,
        build: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        if let Some(found) = self.find(&fits) {
            return Ok(found);
        }
        let built = Arc::new(build()?);
        let mut kept = self.0.write().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|value| !as_type(value).is_some_and(&fits));
        let same_type: Vec<_> = (0..kept.len()).filter(|&at| as_type::<T>(&kept[at]).is_some()).collect();
        let room = built.bytes().map_or(KEPT_OF_EACH_TYPE, |bytes| {
            (KEPT_BYTES / bytes.max(1)).clamp(KEPT_BY_SIZE[0], KEPT_BY_SIZE[1])
        });
        for &oldest in same_type[..(same_type.len() + 1).saturating_sub(room)].iter().rev() {
            kept.remove(oldest);
        }
        kept.push(built.clone());
        Ok(built)
    }

    /// Gives up what can go with a copy that is about to be edited.
    pub fn hand_on(&self) -> Self {
        let mut kept = self.0.write().unwrap_or_else(PoisonError::into_inner);
        Self(RwLock::new(kept.extract_if(.., |value| value.catches_up()).collect()))
    }

    pub fn rewire(&mut self, wiring: Wiring) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|value| value.outlasts(wiring));
    }

    pub fn repair(&mut self, layers: &Layers, edit: &Edit) {
        let kept = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        kept.retain_mut(|value| Arc::get_mut(value).is_some_and(|value| value.repair(layers, edit)));
    }
}

fn as_type<T: Derived>(value: &Arc<dyn Derived>) -> Option<&T> {
    (&**value as &dyn Any).downcast_ref()
}
