//! Numbers that may not be finite, for `#[serde(with)]`. JSON has none such, so text formats get `"inf"` or `"NaN"`.

use std::fmt;

use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn serialize<T: Floats, S: Serializer>(floats: &T, serializer: S) -> Result<S::Ok, S::Error> {
    floats.spell().serialize(serializer)
}

pub fn deserialize<'de, T: Floats, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Spelled::deserialize(deserializer).map(T::read)
}

/// A float, or something that holds nothing else.
pub trait Floats {
    type Spelled: Serialize + DeserializeOwned;

    fn spell(&self) -> Self::Spelled;
    fn read(spelled: Self::Spelled) -> Self;
}

impl Floats for f64 {
    type Spelled = Float;

    fn spell(&self) -> Float {
        Float(*self)
    }

    fn read(spelled: Float) -> Self {
        spelled.0
    }
}

macro_rules! holders {
    ($($holder:ty: $spelled:ty, $spell:expr, $read:expr;)+) => {$(
        impl<T: Floats> Floats for $holder {
            type Spelled = $spelled;

            fn spell(&self) -> $spelled {
                let spell: fn(&Self) -> $spelled = $spell;
                spell(self)
            }

            fn read(spelled: $spelled) -> Self {
                let read: fn($spelled) -> Self = $read;
                read(spelled)
            }
        }
    )+};
}

holders! {
    Option<T>: Option<T::Spelled>, |own| own.as_ref().map(T::spell), |own| own.map(T::read);
    [T; 2]: [T::Spelled; 2], |own| own.each_ref().map(T::spell), |own| own.map(T::read);
    Vec<T>: Vec<T::Spelled>, |own| own.iter().map(T::spell).collect(), |own| own.into_iter().map(T::read).collect();
}

pub struct Float(f64);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() || !serializer.is_human_readable() {
            return serializer.serialize_f64(self.0);
        }
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Self(0.0))
        } else {
            f64::deserialize(deserializer).map(Self)
        }
    }
}

impl Visitor<'_> for Float {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a number, "inf" or "NaN""#)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self, E> {
        Ok(Self(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self, E> {
        Ok(Self(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self, E> {
        Ok(Self(number as f64))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        let number = text.parse().ok().filter(|number: &f64| !number.is_finite());
        number.map(Self).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}
