//! How grids, rules and answers are stored, under the `serde` feature.
//!
//! Each has a `version`, and later releases read every earlier one. `tests/saved/` has files of each, which are never
//! made again. A grid, and the question of a field, are checked as if they came through the public methods.

mod answers;
pub(crate) mod floats;
mod grid;

use serde::{Deserialize, Serialize};

/// The format's version. Rules from before there was one have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(crate) struct Version;

const LATEST: u32 = 1;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        LATEST
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1..=LATEST => Ok(Self),
            _ => Err(format!(
                "it has the format version {version}, but this release of wallbreak reads up to {LATEST}"
            )),
        }
    }
}

/// Stores a type as another, given the functions that turn each into the other or fail.
macro_rules! stored_as {
    ($type:ty, $saved:ident) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $saved::of(self).map_err(serde::ser::Error::custom)?.serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $saved::deserialize(deserializer)?.restore().map_err(serde::de::Error::custom)
            }
        }
    };
}
use stored_as;
