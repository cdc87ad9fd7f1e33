//! Routes, trees, fields, corridors and a batch's costs.

use serde::{Deserialize, Serialize};

use super::{Version, floats, stored_as};
use crate::batch::Costs;
use crate::cell::Cell;
use crate::corridor::Corridor;
use crate::error::Error;
use crate::fallible::{collected, copied};
use crate::field::{DistanceMap, Field};
use crate::grid::Grid;
use crate::hex::Hex;
use crate::plan;
use crate::query::{Departure, FieldQuery};
use crate::route::{Route, Status, Tradeoff};
use crate::rules::Rules;
use crate::simd::InstructionSet;
use crate::solver::Solver;
use crate::tree::{Branch, Tree};
use crate::work::{Limits, Meter};

/// Another release may have other searches.
fn known(search: &str) -> &'static str {
    plan::names().into_iter().chain([plan::REPAIR]).find(|&name| name == search).unwrap_or(plan::NO_SEARCH)
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Route", deny_unknown_fields)]
struct SavedRoute {
    version: Version,
    status: Status,
    #[serde(with = "floats")]
    cost: f64,
    breaks: u64,
    path: Vec<Cell>,
    broken: Vec<Cell>,
    tradeoff: Vec<Tradeoff>,
    waypoints: Vec<Cell>,
    length: Option<f64>,
    search: String,
}

stored_as!(Route, SavedRoute);

impl SavedRoute {
    fn of(route: &Route) -> Result<Self, Error> {
        let Route { status, cost, breaks, path, broken, tradeoff, waypoints, length, search } = route.clone();
        Ok(Self {
            version: Version,
            status,
            cost,
            breaks,
            path,
            broken,
            tradeoff,
            waypoints,
            length,
            search: search.into(),
        })
    }

    fn restore(self) -> Result<Route, Error> {
        let Self { status, cost, breaks, path, broken, tradeoff, waypoints, length, search, .. } = self;
        Ok(Route { status, cost, breaks, path, broken, tradeoff, waypoints, length, search: known(&search) })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tree", deny_unknown_fields)]
struct SavedTree {
    version: Version,
    status: Status,
    #[serde(with = "floats")]
    cost: f64,
    #[serde(with = "floats")]
    lower_bound: f64,
    cells: Vec<Cell>,
    branches: Option<Vec<Branch>>,
    hex: Option<Hex>,
    search: String,
}

stored_as!(Tree, SavedTree);

impl SavedTree {
    fn of(tree: &Tree) -> Result<Self, Error> {
        let Tree { status, cost, lower_bound, cells, branches, hex, search } = tree.clone();
        Ok(Self { version: Version, status, cost, lower_bound, cells, branches, hex, search: search.into() })
    }

    fn restore(self) -> Result<Tree, Error> {
        let Self { status, cost, lower_bound, cells, branches, hex, search, .. } = self;
        Ok(Tree { status, cost, lower_bound, cells, branches, hex, search: known(&search) })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Costs", deny_unknown_fields)]
struct SavedCosts {
    version: Version,
    status: Status,
    #[serde(with = "floats")]
    costs: Vec<f64>,
}

stored_as!(Costs, SavedCosts);

impl SavedCosts {
    fn of(costs: &Costs) -> Result<Self, Error> {
        Ok(Self { version: Version, status: costs.status, costs: copied(&costs.values)? })
    }

    fn restore(self) -> Result<Costs, Error> {
        Ok(Costs { status: self.status, values: self.costs })
    }
}

/// Its costs are for other programs. Steps and routes need more than those, so it is found again from its question.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Field", deny_unknown_fields)]
struct SavedField {
    version: Version,
    status: Status,
    #[serde(with = "floats")]
    costs: Vec<f64>,
    grid: Grid,
    rules: Rules,
    sources: Vec<Cell>,
    start_costs: Vec<f64>,
    given: Vec<usize>,
    toward: bool,
    departure: Departure,
}

stored_as!(Field, SavedField);

impl SavedField {
    fn of(field: &Field) -> Result<Self, Error> {
        let FieldQuery { sources, mut start_costs, toward, departure, .. } = field.query.try_clone()?;
        // The cells of the map's edge are read back as goals like any other, and so need theirs too.
        if !start_costs.is_empty() {
            start_costs = collected(field.query.seeds().map(|seed| seed.1))?;
        }
        let (grid, rules, given) = (field.grid.clone(), field.rules.clone(), copied(&field.given)?);
        Ok(Self {
            version: Version,
            status: field.status,
            costs: field.to_vec(),
            grid,
            rules,
            sources,
            start_costs,
            given,
            toward,
            departure,
        })
    }

    fn restore(self) -> Result<Field, Error> {
        let Self { status, grid, rules, sources, start_costs, given, toward, departure, .. } = self;
        if !given.is_empty() && given.len() != sources.len() {
            return Err(Error::WrongLength {
                what: "given".into(),
                expected: sources.len(),
                found: given.len(),
            });
        }
        if departure.stops().next().is_some() {
            return Err(Error::Conflict { first: "stops", second: "a field", why: "they are for one route" });
        }
        let query = FieldQuery { sources, start_costs, toward, departure, ..FieldQuery::new([]) };
        let limits = Limits::new().cancel_when(move || status != Status::Found);
        let field = Solver::new().limits(limits).field(&grid, &rules, &query)?;
        Ok(Field { status, given: if field.given.is_empty() { given } else { field.given }, ..field })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Corridor", deny_unknown_fields)]
struct SavedCorridor {
    version: Version,
    status: Status,
    #[serde(with = "floats")]
    best: f64,
    #[serde(with = "floats")]
    costs: Vec<f64>,
    grid: Grid,
    hex: Option<Hex>,
    search: String,
}

stored_as!(Corridor, SavedCorridor);

impl SavedCorridor {
    fn of(corridor: &Corridor) -> Result<Self, Error> {
        let &Corridor { status, best, hex, search, .. } = corridor;
        Ok(Self {
            version: Version,
            status,
            best,
            costs: corridor.to_vec(),
            grid: corridor.grid.clone(),
            hex,
            search: search.into(),
        })
    }

    fn restore(self) -> Result<Corridor, Error> {
        let (Self { status, best, costs, grid, hex, search, .. }, mut values) =
            (self, DistanceMap::default());
        let own = values.reset_whole::<f64>(grid.layers(), &mut Meter::default())?;
        if own.len() != costs.len() {
            return Err(Error::WrongLength { what: "costs".into(), expected: own.len(), found: costs.len() });
        }
        own.copy_from_slice(&costs);
        Ok(Corridor {
            grid,
            hex,
            status,
            search: known(&search),
            simd: InstructionSet::best(),
            best,
            most: f64::INFINITY,
            values,
        })
    }
}
