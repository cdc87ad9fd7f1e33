//! The requests that read map files and judge inputs, or write a text map.

use serde_json::{Value, json};
use wallbreak::Grid;
use wallbreak_formats::Map;
use wallbreak_formats::judge::{Case, Problem, Question};
use wallbreak_formats::option_table::{Ask, FrontEnd, in_keywords};
use wallbreak_formats::write::TextMap;

use crate::dispatch::Dispatcher;
use crate::message::{Failure, Reply, named};
use crate::options::{self, Values};

pub fn to_text_map(grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    let (starts, goals) = (request.cells("starts", "start")?, request.cells("goals", "goal")?);
    let map = TextMap::new(grid, &starts, &goals, &request.cells("terminals", "terminal")?);
    Ok(Reply::new(json!({
        "text": map.text(),
        "legend": map.legend().to_string(),
        "format": map.format().name(),
        "has_marks": map.has_marks(),
    })))
}

impl Dispatcher {
    /// `bytes` holds the companion files, at the lengths that the request gives, and then the map's own.
    pub fn read(&mut self, mut request: Values, mut bytes: &[u8]) -> Result<Reply, Failure> {
        let mut options: Values = request.need("options")?;
        let name: Option<String> = options.take("name")?;
        let is_volume = request.need("volume")?;
        let mut how = options.into_options(Ask::Read)?.read.volume(is_volume);
        for (name, len) in request.need::<Vec<(String, usize)>>("companions")? {
            how = how.companion(name, bytes.split_off(..len).unwrap_or_default());
        }
        let front_end = if request.need("names_flags")? { FrontEnd::Command } else { FrontEnd::Npm };
        let reword = |message: &str| match front_end {
            FrontEnd::Npm => in_keywords(
                &message.replace("give --volume", "use Volume").replace("--volume", "Volume"),
                front_end,
            ),
            _ => message.into(),
        };
        let map = Map::from_bytes(bytes, name.as_deref(), &how)
            .map_err(|error| Failure::from(error).map(reword))?;
        if map.grid().shape().is_volume && !is_volume {
            let remedy = if front_end == FrontEnd::Npm {
                "Volume.fromBytes reads it"
            } else {
                "this page is for flat maps"
            };
            return Err(Failure::new(format!("the file holds a volume; {remedy}")));
        }
        Ok(Reply::new(json!({
            "starts": named(map.grid(), map.starts()),
            "goals": named(map.grid(), map.goals()),
            "terminals": named(map.grid(), map.terminals()),
            "notes": map.notes().iter().map(|note| reword(note)).collect::<Vec<_>>(),
            "grid": self.keep(map.grid().clone()),
        })))
    }

    /// Every case's answer, and the map and the question of the one that is to be shown.
    pub fn judge(&mut self, mut request: Values, input: &[u8]) -> Result<Reply, Failure> {
        let (problem, shown): (Problem, Option<usize>) =
            (request.need::<String>("problem")?.parse()?, request.take("shown")?);
        let (mut answers, mut chosen) = (Vec::new(), None);
        for case in problem.read(input) {
            let case = case?;
            let is_shown = shown == Some(answers.len()) && !case.grid().shape().is_volume;
            answers.push(case.solve(&mut self.solver, true)?.0);
            chosen = chosen.or(is_shown.then_some(case));
        }
        // The grid is kept only now, so that an error leaves none behind.
        Ok(Reply::new(json!({ "answers": answers, "shown": chosen.map(|case| self.show(&case)) })))
    }

    fn show(&mut self, case: &Case) -> Value {
        let ends = named(case.grid(), &case.marks());
        let (ask, options, marks) = match case.question() {
            Question::Route(rules, _) => (
                "route",
                json!(options::from_rules(&rules)),
                json!({ "starts": [ends[0]], "goals": named(case.grid(), &case.goals()) }),
            ),
            Question::Tree(_) => {
                ("connect", json!({ "outside": true, "break_cost": 0 }), json!({ "terminals": ends }))
            }
        };
        json!({ "grid": self.keep(case.grid().clone()), "marks": marks, "ask": ask, "options": options })
    }
}
