//! A request's named values, each read by its name so that an error can give it.

use std::str::FromStr;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wallbreak::Rules;

use crate::message::Failure;

/// The values that have not been taken yet.
#[derive(Default, Deserialize)]
pub struct Options(Map<String, Value>);

impl Options {
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Failure> {
        let value = self.0.remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| Failure::new(format!("{name}: {error}")))
    }

    pub fn need<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Failure> {
        self.take(name)?.ok_or_else(|| Failure::new(format!("{name} is missing")))
    }

    /// Passes an option, if it is given, to the builder's method for it.
    pub fn apply<B, T: DeserializeOwned>(
        &mut self,
        builder: B,
        name: &str,
        method: impl FnOnce(B, T) -> B,
    ) -> Result<B, Failure> {
        Ok(match self.take(name)? {
            Some(value) => method(builder, value),
            None => builder,
        })
    }

    /// As [`apply`](Self::apply), for a value that is parsed from a string.
    pub fn parse<B, T: FromStr<Err: Into<Failure>>>(
        &mut self,
        builder: B,
        name: &str,
        method: impl FnOnce(B, T) -> B,
    ) -> Result<B, Failure> {
        Ok(match self.take::<String>(name)? {
            Some(text) => method(builder, text.parse().map_err(Into::into)?),
            None => builder,
        })
    }

    /// All that is left, as rules.
    pub fn into_rules(self) -> Result<Rules, Failure> {
        for (name, value) in &self.0 {
            let alone = Map::from_iter([(name.clone(), value.clone())]);
            if let Err(error) = Rules::deserialize(alone) {
                return Err(Failure::new(format!("{name}: {error}")));
            }
        }
        Rules::deserialize(self.0).map_err(Failure::new)
    }

    /// Refuses anything that is left.
    pub fn finish(self, user: &str) -> Result<(), Failure> {
        let refuse = |name| Err(Failure::new(format!("{name} is no option of {user}")));
        self.0.keys().next().map_or(Ok(()), refuse)
    }
}
