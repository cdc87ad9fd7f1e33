//! What lasts from frame to frame: flows, and searches that are under way.

use serde_json::json;
use wallbreak::fallible::collected;
use wallbreak::{Cell, Coordinates, Flow, Grid, PendingRoute, Solver};
use wallbreak_formats::option_table::Ask;

use crate::cells;
use crate::message::{Failure, Named, Reply};
use crate::options::Values;
use crate::questions::Asked;

pub enum Live {
    Flow(Box<Flow>),
    /// With the map that it was asked on.
    Route(Box<(PendingRoute, Asked, Grid)>),
}

impl Live {
    pub fn new(solver: &mut Solver, grid: &Grid, call: &str, mut request: Values) -> Result<Self, Failure> {
        if call == "flow" {
            let (goals, options) =
                (request.cells("goals", "goal")?, request.options()?.into_options(Ask::Field)?);
            return Ok(Self::Flow(Box::new(solver.flow(
                grid,
                &options.rules,
                &options.field(&goals, true),
            )?)));
        }
        let asked = Asked::read(&mut request)?;
        Ok(Self::Route(Box::new((
            solver.begin_route(grid, &asked.options.rules, &asked.query)?,
            asked,
            grid.clone(),
        ))))
    }

    /// `grid` is the one that a flow follows, unless that was freed.
    pub fn answer(
        &mut self,
        solver: &mut Solver,
        grid: Option<&Grid>,
        mut request: Values,
        bytes: &[u8],
    ) -> Result<Reply, Failure> {
        let flow = match self {
            Self::Flow(flow) => flow,
            Self::Route(route) => {
                let (pending, asked, grid) = &mut **route;
                let found = pending.resume(request.need::<f64>("work")? as u64)?;
                return found
                    .map_or(Ok(Reply::new(false)), |route| asked.answer(grid, route).map(Reply::new));
            }
        };
        let shape = flow.field().grid().shape();
        request.shape = Some(shape);
        match request.need::<String>("ask")?.as_str() {
            "update" => {
                let changed =
                    flow.update_with(solver, grid.ok_or_else(|| Failure::new("the grid was freed"))?)?;
                Reply::new(true)
                    .with(changed.map(|cell| ((cell.row * shape.cols + cell.col) as u32).to_le_bytes()))
            }
            "set_goals" => Ok(Reply::new(flow.set_goals(request.cells("goals", "goal")?).map(|()| true)?)),
            "costs" => Reply::new(true)
                .with(cells::all(flow.field().grid()).map(|cell| flow.cost(cell).to_le_bytes())),
            "cost" => {
                let cell = shape.find("cell", request.need::<Named>("cell")?.0)?;
                Reply::new(true).with([flow.cost(cell).to_le_bytes()].into_iter())
            }
            "step" => {
                let next = flow.step(shape.find("cell", request.need::<Named>("cell")?.0)?)?;
                Ok(Reply::new(json!({ "next": next.map(|cell| Named(shape.name(cell))) })))
            }
            _ => {
                let numbers =
                    collected(bytes.as_chunks().0.iter().map(|&number| u32::from_le_bytes(number) as usize))?;
                let places = numbers.chunks(shape.sides().as_slice().len()).filter_map(Coordinates::new);
                let mut units =
                    places.map(|place| shape.find("unit", place)).collect::<Result<Vec<Cell>, _>>()?;
                flow.advance(&mut units)?;
                let mut moved = Vec::new();
                units.iter().for_each(|&unit| moved.extend_from_slice(shape.name(unit).as_slice()));
                Reply::new(true).with(moved.into_iter().map(|number| (number as u32).to_le_bytes()))
            }
        }
    }
}
