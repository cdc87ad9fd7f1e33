//! The grids that JavaScript holds by number, and the requests that make, change and ask them.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use wallbreak::fallible::collected;
use wallbreak::{Cell, Grid, Shape, Solver};
use wallbreak_formats::option_table::Ask;

use crate::live::Live;
use crate::message::{Failure, Named, Reply};
use crate::options::Values;
use crate::{cells, files, questions, wiring};

/// Without this, what it guards is left out of the module.
const IS_WHOLE: bool = cfg!(feature = "whole");

#[derive(Default)]
pub struct Dispatcher {
    grids: BTreeMap<u64, Grid>,
    live: BTreeMap<u64, Live>,
    last_id: u64,
    pub solver: Solver,
}

impl Dispatcher {
    pub fn answer(&mut self, json: &[u8], bytes: &[u8]) -> Result<Reply, Failure> {
        let mut request: Values = serde_json::from_slice(json).map_err(Failure::new)?;
        let call: String = request.need("call")?;
        match call.as_str() {
            "is_whole" => Ok(Reply::new(IS_WHOLE)),
            "read" if IS_WHOLE => self.read(request, bytes),
            "judge" if IS_WHOLE => self.judge(request, bytes),
            "from_layers" => {
                let [rows, cols] = [request.need("rows")?, request.need("cols")?];
                let volume = request.take("layers")?.map(|layers| Shape::volume([layers, rows, cols]));
                let mut rest = bytes;
                let mut part = |name| {
                    Ok::<_, Failure>(rest.split_off(..request.take(name)?.unwrap_or(0)).unwrap_or_default())
                };
                let (costs, heights, factors) =
                    (part("cost_bytes")?, part("elevation_bytes")?, part("direction_bytes")?);
                let mut grid =
                    cells::from_layers(volume.transpose()?.unwrap_or(Shape::flat(rows, cols)), costs, rest)?;
                cells::add_terrain(&mut grid, heights, factors)?;
                request.need::<Values>("wiring")?.into_options(Ask::Read)?.wire(&mut grid)?;
                Ok(Reply::new(self.keep(grid)))
            }
            "from_palette" if IS_WHOLE => {
                let size = [request.need("rows")?, request.need("cols")?];
                let grid = cells::from_palette(size, &request.need::<Vec<Value>>("palette")?, bytes)?;
                Ok(Reply::new(self.keep(grid)))
            }
            "free" => {
                let id = request.need("id")?;
                Ok(Reply::new(self.grids.remove(&id).is_some() || self.live.remove(&id).is_some()))
            }
            "live" => {
                let live =
                    self.live.get_mut(&request.need("id")?).ok_or_else(|| Failure::new("it was freed"))?;
                let grid = request.take("grid")?.and_then(|id| self.grids.get(&id));
                live.answer(&mut self.solver, grid, request, bytes)
            }
            _ => self.on_grid(&call, request, bytes),
        }
    }

    fn on_grid(&mut self, call: &str, mut request: Values, bytes: &[u8]) -> Result<Reply, Failure> {
        let grid =
            self.grids.get_mut(&request.need("id")?).ok_or_else(|| Failure::new("the grid was freed"))?;
        request.shape = Some(grid.shape());
        match call {
            "route" => questions::route(&mut self.solver, grid, request),
            "explain" => questions::explain(&mut self.solver, grid, request),
            "replay" if IS_WHOLE => questions::replay(grid, request),
            "field" => questions::field(&mut self.solver, grid, request),
            "connect" => questions::connect(&mut self.solver, grid, request),
            "prepare" => Ok(Reply::new(
                grid.prepare(&request.options()?.into_options(Ask::Prepare)?.rules).map(|()| true)?,
            )),
            "set_hex" | "set_fences" | "set_links" | "hex" | "fences" | "links" => {
                wiring::answer(grid, call, request)
            }
            "to_palette" if IS_WHOLE => cells::to_palette(grid),
            "to_text_map" if IS_WHOLE => files::to_text_map(grid, request),
            "batch" => questions::batch(grid, request),
            "connected" | "would_cut" => questions::connected(&mut self.solver, grid, call, request),
            "flow" | "begin_route" => {
                self.last_id += 1;
                self.live.insert(self.last_id, Live::new(&mut self.solver, grid, call, request)?);
                Ok(Reply::new(self.last_id))
            }
            "fill" => {
                let (terrain, cols) = (cells::to_terrain(&request.need("terrain")?)?, grid.cols());
                let indices = bytes.as_chunks().0.iter().map(|&index| u32::from_le_bytes(index) as usize);
                grid.fill(&collected(indices.map(|index| Cell::new(index / cols, index % cols)))?, &terrain)?;
                Ok(Reply::new(true))
            }
            "get" => {
                let cell = grid.shape().find_unchecked("cell", request.need::<Named>("cell")?.0)?;
                Ok(Reply::new(
                    json!({ "elevation": grid.elevation_at(cell), "terrain": grid.get(cell).map(cells::from_terrain) }),
                ))
            }
            "set" => {
                let terrain = cells::to_terrain(&request.need("terrain")?)?;
                match request.cells("cells", "cell")?[..] {
                    [cell] => grid.set(cell, terrain),
                    ref cells => grid.fill(cells, &terrain),
                }?;
                Ok(Reply::new(true))
            }
            _ => Err(Failure::new(format!("there is no call {call:?}"))),
        }
    }

    pub fn keep(&mut self, grid: Grid) -> Value {
        self.last_id += 1;
        let Shape { layers, rows, cols, .. } = grid.shape();
        let handle = json!({ "id": self.last_id, "layers": layers, "rows": rows, "cols": cols });
        self.grids.insert(self.last_id, grid);
        handle
    }
}
