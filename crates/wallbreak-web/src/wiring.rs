//! A grid's hexagons, fences and links, to and from JavaScript.

use serde_json::json;
use wallbreak::{Grid, Hex};

use crate::message::{Failure, Named, Reply, named};
use crate::options::Values;

pub fn answer(grid: &mut Grid, call: &str, mut request: Values) -> Result<Reply, Failure> {
    let shape = grid.shape();
    let cell = |role, place: Named| shape.take(role, place.0);
    match call {
        "hex" => return Ok(Reply::new(json!({ "hex": grid.hex().map(Hex::name) }))),
        "fences" => return Ok(Reply::new(grid.fences().map(|ends| named(grid, &ends)).collect::<Vec<_>>())),
        "links" => {
            let links =
                grid.links().map(|(from, to, cost)| (Named(shape.name(from)), Named(shape.name(to)), cost));
            return Ok(Reply::new(links.collect::<Vec<_>>()));
        }
        "set_hex" => grid.set_hex(request.take::<String>("hex")?.map(|hex| hex.parse()).transpose()?)?,
        "set_fences" => {
            let is_fenced = request.need("fenced")?;
            for [one, other] in request.need::<Vec<[Named; 2]>>("fences")? {
                grid.set_fence(cell("fence", one)?, cell("fence", other)?, is_fenced)?;
            }
        }
        _ => {
            let mut has_removed = false;
            for (from, to, cost) in request.need::<Vec<(Named, Named, Option<f64>)>>("links")? {
                let (from, to) = (cell("link start", from)?, cell("link end", to)?);
                match cost {
                    Some(cost) => grid.set_link(from, to, cost)?,
                    None => has_removed |= grid.remove_link(from, to)?,
                }
            }
            return Ok(Reply::new(has_removed));
        }
    }
    Ok(Reply::new(true))
}
