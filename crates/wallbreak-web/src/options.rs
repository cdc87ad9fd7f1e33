//! A request's named values, each read by its name so that an error can give it.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use wallbreak::{Cell, Rules, Shape, SlopeCost};
use wallbreak_formats::option_table::{Ask, FrontEnd, Kind, Options, Refusal, Row, rows};
use wallbreak_formats::shared::slope_table;

use crate::message::{Failure, Named};

#[derive(Deserialize)]
pub struct Values {
    #[serde(flatten)]
    left: Map<String, Value>,
    /// The names that were looked for, which the refusal of any other lists.
    #[serde(skip)]
    known: Vec<String>,
    /// Of the grid that is asked.
    #[serde(skip)]
    pub shape: Option<Shape>,
}

impl Values {
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Failure> {
        self.known.push(name.into());
        let value = self.left.remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| Failure::new(format!("{name}: {error}")))
    }

    pub fn need<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Failure> {
        self.take(name)?.ok_or_else(|| Failure::new(format!("{name} is missing")))
    }

    /// `role` is what an error calls one.
    pub fn cells(&mut self, name: &str, role: &'static str) -> Result<Vec<Cell>, Failure> {
        let (shape, places) =
            (self.shape.expect("only a grid is asked about cells"), self.need::<Vec<Named>>(name)?);
        places.into_iter().map(|place| Ok(shape.take(role, place.0)?)).collect()
    }

    /// The options of a question to the same grid.
    pub fn options(&mut self) -> Result<Self, Failure> {
        Ok(Self { shape: self.shape, ..self.need("options")? })
    }

    /// All that is left, as the options of a call.
    pub fn into_options(mut self, ask: Ask) -> Result<Options, Failure> {
        let mut options = Options::default();
        // So that one object of rules serves every call.
        if matches!(ask, Ask::Field | Ask::Prepare) && self.left.contains_key("tradeoff") {
            options.rules = options.rules.tradeoff(self.take("tradeoff")?.unwrap_or(false));
        }
        for row in rows(ask, FrontEnd::Npm) {
            match self.left.get(row.name) {
                Some(value) if !value.is_null() => self.set(row, &mut options)?,
                _ => drop(self.take::<Value>(row.name)),
            }
        }
        let refuse = |name| {
            Failure::new(format!("{name} is no option here; this call takes {}", self.known.join(", ")))
        };
        self.left.keys().next().map(refuse).map_or(Ok(options), Err)
    }

    fn set(&mut self, row @ &Row { name, kind, .. }: &Row, options: &mut Options) -> Result<(), Failure> {
        let blame = |refusal: Refusal| match refusal.to_string() {
            message if message.starts_with(name) => Failure::new(message),
            message => Failure::new(format!("{name}: {message}")),
        };
        match kind {
            Kind::Switch(set) => set(options, self.need(name)?),
            Kind::Number(set) => set(options, self.need(name)?),
            Kind::Count(set) => set(options, self.need(name)?),
            Kind::Pair(_, set) => {
                self.need(name).map(|[first, second]: [f64; 2]| set(options, first, second))?
            }
            Kind::Sides(set) => match self.need::<Vec<f64>>(name)?[..] {
                [height, width] => set(options, None, [height, width]),
                [depth, height, width] => set(options, Some(depth), [height, width]),
                _ => return Err(Failure::new(format!("{name} must be two numbers, or three in a volume"))),
            },
            Kind::Limits(_, set) => {
                let both = self.need::<Value>(name)?;
                let limits = <[Limit; 2]>::deserialize(&both)
                    .or_else(|_| Limit::deserialize(&both).map(|both| [both; 2]));
                let [first, second] =
                    limits.map_err(|_| Failure::new(format!("{name} must be a number, or two")))?;
                set(options, first.get(), second.get());
            }
            Kind::SlopeCost(set) => set(options, slope_cost(&self.need(name)?).map_err(blame)?),
            Kind::Counts(_, set) => {
                self.need(name).map(|[first, second]: [u64; 2]| set(options, first, second))?
            }
            Kind::Texts(set) => {
                texts(&self.need(name)?).iter().try_for_each(|text| set(options, text)).map_err(blame)?
            }
            Kind::Cells(set) => set(options, self.cells(name, row.role())?),
            Kind::Choice(_, set) | Kind::Text(set) | Kind::Meaning(set) => {
                set(options, &self.need::<String>(name)?).map_err(blame)?;
            }
            Kind::Legend(set) => {
                set(options, self.need::<String>(name)?.parse().map_err(Refusal::from).map_err(blame)?);
            }
            Kind::Name(set) => set(options, self.need(name)?),
            Kind::Names(set) => self.need::<Vec<_>>(name)?.into_iter().for_each(|name| set(options, name)),
        }
        Ok(())
    }
}

/// A number that may be infinite, which JSON spells as a word.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum Limit {
    Finite(f64),
    Infinite(Infinity),
}

#[derive(Clone, Copy, Deserialize)]
enum Infinity {
    #[serde(rename = "inf")]
    Infinity,
}

impl Limit {
    fn get(self) -> f64 {
        match self {
            Self::Finite(number) => number,
            Self::Infinite(Infinity::Infinity) => f64::INFINITY,
        }
    }
}

fn slope_cost(value: &Value) -> Result<SlopeCost, Refusal> {
    if let Some(name) = value.as_str() {
        return Ok(name.parse()?);
    }
    let rows = Vec::<[Limit; 2]>::deserialize(value)
        .map_err(|_| "slope_cost must be tobler, naismith, or rows of [slope, factor]")?;
    Ok(slope_table(rows.into_iter().map(|row| row.map(Limit::get)).collect()))
}

/// See [`Kind::Texts`].
fn texts(value: &Value) -> Vec<String> {
    fn spell(value: &Value, joints: &[&str]) -> String {
        match (value, joints) {
            (Value::Array(parts), [joint, inner @ ..]) => {
                parts.iter().map(|part| spell(part, inner)).collect::<Vec<_>>().join(joint)
            }
            (Value::String(text), _) => text.clone(),
            _ => value.to_string(),
        }
    }
    match value {
        Value::Array(items) => items.iter().map(|item| spell(item, &[":", ","])).collect(),
        Value::Object(entries) => {
            entries.iter().map(|(name, item)| format!("{name}={}", spell(item, &[]))).collect()
        }
        _ => vec![spell(value, &[])],
    }
}

/// The rules that differ from the default ones, as options.
pub fn from_rules(rules: &Rules) -> Map<String, Value> {
    let (mut options, defaults) = (fields(rules), fields(&Rules::new()));
    options.retain(|name, value| defaults[name] != *value);
    options
}

fn fields(rules: &Rules) -> Map<String, Value> {
    Map::deserialize(json!(rules)).expect("rules are a struct")
}
