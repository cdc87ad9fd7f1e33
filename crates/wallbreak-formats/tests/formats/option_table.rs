//! Keeps the rules, the libraries' types and docs, the page and the manual in step with the table of options.
//!
//! `WALLBREAK_UPDATE=1` rewrites the generated lines instead of comparing them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use wallbreak::Rules;
use wallbreak_formats::option_table::FrontEnd::{Command, Npm, Python};
use wallbreak_formats::option_table::table::{
    ALL, BATCH, BREAKING, DEPARTURE, ENDS, FIELD, LIMITS, LINE, MOVES, NETWORK, READ, READING, RUNS, STOPS,
    TERRAIN, TRADEOFF, TREE, UNIT, WIRING,
};
use wallbreak_formats::option_table::{Ask, FrontEnd, Group, Kind, Options, Row, groups, in_keywords, rows};

use crate::common::repository;

const WIDTH: usize = 110;
const RULES: &[Group] = &[MOVES, RUNS, BREAKING, TERRAIN, UNIT, READING];

/// A row as lines of source.
type Render = fn(&Row) -> String;
/// The text that generated lines follow, the text that ends them, their rows, and their form.
type Place = (&'static str, &'static str, &'static [Group], Render);

const PYTHON_TYPES: &[Place] = &[
    ("class Limits(TypedDict, total=False):\n", "\n", &[LIMITS], python_type),
    ("    Attributes:\n", "    \"\"\"", RULES, python_doc::<8>),
    ("    \"\"\"\n\n", "\n", RULES, python_type),
    ("class _SearchOptions(Rules, Limits, total=False):\n", "\n", &[DEPARTURE], python_type),
    ("class FieldOptions(_SearchOptions, total=False):\n", "\n", &[FIELD], python_type),
    ("class RouteOptions(_SearchOptions, total=False):\n", "\n", &[ENDS, STOPS, TRADEOFF, LINE], python_type),
    ("class NetworkOptions(Limits, total=False):\n", "\n", &[NETWORK], python_type),
    ("class BatchOptions(Rules, Limits, total=False):\n", "\n", &[BATCH], python_type),
    ("class ReadOptions(TypedDict, total=False):\n", "\n", &[READ, WIRING], python_type),
];
const PYTHON_DOCS: &[Place] = &[
    (
        "unless ``outside`` is set.\n",
        "\n",
        &[ENDS, STOPS, TRADEOFF, LINE, DEPARTURE, LIMITS],
        python_doc::<12>,
    ),
    ("features; by default, the map's marks.\n", "\n", &[TREE, NETWORK, READING], python_doc::<12>),
    ("as `route` does.\n\n        Args:\n", "\n", &[BATCH], python_doc::<12>),
    ("\n\n    Args:\n        path: The file.\n", "    \"\"\"", &[READ, WIRING], python_doc::<8>),
];
const TYPESCRIPT: &[Place] = &[
    ("interface Rules<C = Cell> {\n", "}", RULES, typescript),
    ("  paths?: boolean;\n", "}", &[BATCH], typescript),
    ("interface SearchOptions<C> extends Rules<C> {\n", "}", &[DEPARTURE], typescript),
    ("  actions?: boolean;\n", "}", &[ENDS, STOPS, TRADEOFF, LINE], typescript),
    ("interface ConnectOptions<C = Cell> {\n", "}", &[TREE, NETWORK, READING], typescript),
    ("  name?: string;\n", "  /** The files that the map names", &[READ, WIRING], typescript),
];

/// The type of some texts in their parts, for Python and for TypeScript.
fn parts(row: &Row) -> [&'static str; 2] {
    match row.name {
        "keys" => ["Collection[str] | str", "readonly string[]"],
        "zone" => ["Mapping[str, float | str] | str", "Readonly<Record<string, Terrain>> | string"],
        "fence" => ["Collection[Fence]", "readonly Fence[]"],
        "link" => ["Collection[Link]", "readonly Link<C>[]"],
        other => panic!("{other} needs its types here"),
    }
}

fn python_type(row: &Row) -> String {
    let name = match row.kind {
        Kind::Switch(_) => "bool",
        Kind::Number(_) => "float",
        Kind::Count(_) => "int",
        Kind::Pair(..) | Kind::Sides(_) => "Sequence[float]",
        Kind::Counts(..) => "Sequence[int]",
        Kind::Limits(..) => "float | Sequence[float]",
        Kind::SlopeCost(_) => "SlopeCost",
        Kind::Cells(_) => "Cells",
        Kind::Texts(_) => parts(row)[0],
        Kind::Choice(words, _) => &format!("Literal{words:?}"),
        Kind::Text(_) | Kind::Name(_) => "str",
        Kind::Meaning(_) => "float | str",
        Kind::Legend(_) => "dict[Any, Any] | str",
        Kind::Names(_) => "Sequence[str] | str",
    };
    format!("    {}: {name} | None\n", row.name)
}

fn python_doc<const INDENT: usize>(row: &Row) -> String {
    let or_dict = if matches!(row.kind, Kind::Legend(_)) { " A dict will do too." } else { "" };
    let text = format!("{}: {}{or_dict}", row.name, doc(row, Python).replace('`', "``"));
    wrap(&text, &" ".repeat(INDENT), &" ".repeat(INDENT + 4))
}

fn typescript(row: &Row) -> String {
    let name = match row.kind {
        Kind::Switch(_) => "boolean",
        Kind::Number(_) | Kind::Count(_) => "number",
        Kind::Texts(_) => parts(row)[1],
        Kind::Choice(..) if row.placeholder == "LAYOUT" => "Hex",
        Kind::Pair([first, second], _) | Kind::Counts([first, second], _) => {
            &format!("readonly [{first}: number, {second}: number]")
        }
        Kind::Limits([first, second], _) => &format!("number | readonly [{first}: number, {second}: number]"),
        Kind::Sides(_) => "Sides<C>",
        Kind::SlopeCost(_) => "SlopeCost",
        Kind::Cells(_) => "Cells<C>",
        Kind::Choice(..) if row.placeholder == "DIRECTION" => "Direction",
        Kind::Choice(words, _) => &format!("'{}'", words.join("' | '")),
        Kind::Text(_) | Kind::Meaning(_) | Kind::Legend(_) | Kind::Name(_) => "string",
        Kind::Names(_) => "readonly string[]",
    };
    let doc = doc(row, Npm);
    let comment = match format!("  /** {doc} */\n") {
        line if line.chars().count() <= WIDTH + 1 => line,
        _ => format!("  /**\n{}   */\n", wrap(&doc, "   * ", "   * ")),
    };
    format!("{comment}  {}?: {name};\n", row.name)
}

fn doc(row: &Row, front_end: FrontEnd) -> String {
    let default = row.default.map(|default| format!(" By default, {default}.")).unwrap_or_default();
    format!("{}.{default}", in_keywords(row.doc, front_end))
}

fn wrap(text: &str, first: &str, others: &str) -> String {
    let mut words = text.split(' ');
    let mut lines = vec![format!("{first}{}", words.next().unwrap())];
    for word in words {
        match lines.last_mut().unwrap() {
            line if line.chars().count() + word.chars().count() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{others}{word}")),
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn the_generated_types_and_docs_are_up_to_date() {
    for (file, front_end, places) in [
        ("python/wallbreak/_options.py", Python, PYTHON_TYPES),
        ("python/wallbreak/_grid.py", Python, PYTHON_DOCS),
        ("web/package/src/types.ts", Npm, TYPESCRIPT),
    ] {
        let path = repository().join(file);
        let stored = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let mut fresh = stored.clone();
        for &(before, after, groups, render) in places {
            assert_eq!(fresh.matches(before).count(), 1, "{file} must have {before:?} once");
            let start = fresh.find(before).unwrap() + before.len();
            let old = fresh[start..].split_inclusive('\n').take_while(|line| !line.starts_with(after));
            let end = start + old.map(str::len).sum::<usize>();
            let lines: String =
                groups.iter().flat_map(|group| group.rows_of(front_end)).map(render).collect();
            fresh.replace_range(start..end, &lines);
        }
        if env::var_os("WALLBREAK_UPDATE").is_some() {
            fs::write(path, fresh).unwrap();
        } else {
            assert!(fresh == stored, "{file} is out of date; WALLBREAK_UPDATE=1 rewrites it");
        }
    }
}

/// Each field of some rules, with its value.
fn fields(rules: &Rules) -> BTreeSet<(String, String)> {
    // A line that is indented further, or closes a bracket, goes on with the same field.
    let text = format!("{rules:#?}").replace("\n     ", "");
    let fields = text.lines().filter_map(|line| line.trim().split_once(": "));
    fields.map(|(name, value)| (name.replace("zones", "zone"), value.into())).collect()
}

#[test]
fn each_field_of_the_rules_has_a_row_of_its_name() {
    let defaults = fields(&Rules::new());
    let mut unset: BTreeSet<_> = defaults.iter().map(|(name, _)| name.as_str()).collect();
    assert!(unset.contains("breaks"));
    // `cell_size` sets it, when it has three numbers.
    assert!(unset.remove("cell_depth"));
    // It is there only under the engine's `serde` feature.
    unset.remove("version");
    // That one stands for several others.
    for row in rows(Ask::Route, Python).filter(|row| row.name != "gis") {
        let options = &mut Options::default();
        match row.kind {
            Kind::Switch(set) => set(options, true),
            Kind::Number(set) => set(options, 7.0),
            Kind::Count(set) => set(options, 7),
            Kind::Pair(_, set) | Kind::Limits(_, set) => set(options, 7.0, 7.0),
            Kind::Sides(set) => set(options, None, [7.0; 2]),
            Kind::SlopeCost(set) => set(options, wallbreak::SlopeCost::Tobler),
            Kind::Counts(_, set) => set(options, 7, 7),
            Kind::Texts(set) => set(options, if row.name == "zone" { "a=7" } else { "a" }).unwrap(),
            Kind::Cells(set) => set(options, vec![Default::default()]),
            Kind::Choice(words, set) => words.iter().for_each(|word| set(options, word).unwrap()),
            Kind::Text(set) | Kind::Meaning(set) => set(options, "10").unwrap(),
            Kind::Legend(set) => set(options, "a=7".parse().unwrap()),
            Kind::Name(set) | Kind::Names(set) => set(options, "a".into()),
        }
        for (name, _) in fields(&options.rules).difference(&defaults) {
            assert_eq!(name, row.name, "a row sets another rule than its own");
            unset.remove(row.name);
        }
    }
    assert!(unset.is_empty(), "no row of option_table/table.rs sets {unset:?}");
}

/// The text of each file at or under a path whose name ends so.
fn sources(path: PathBuf, extension: &str) -> Vec<String> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path(), extension)).collect(),
        Err(_) if path.extension().unwrap_or_default() == extension => {
            vec![fs::read_to_string(path).unwrap()]
        }
        Err(_) => Vec::new(),
    }
}

#[test]
fn the_page_has_a_control_for_each_option_of_a_route() {
    // Blocked cells and stops are drawn on the map. The page has no terrain, and no volumes.
    let drawn = || {
        groups(Ask::Route)
            .filter(|group| group.heading != TERRAIN.heading)
            .flat_map(|group| group.rows_of(Npm))
            .filter(|row| row.name != "connectivity")
    };
    let names = || drawn().filter(|row| !matches!(row.kind, Kind::Cells(_))).map(|row| row.name);
    let lacking = |source: &String| {
        let keys: Vec<_> = source.lines().filter_map(|line| Some(line.trim().split_once(": ")?.0)).collect();
        names().filter(|name| !keys.contains(name)).collect::<Vec<_>>()
    };
    // The table is the file that has most of them as keys.
    let lacking =
        sources(repository().join("web/src"), "ts").iter().map(lacking).min_by_key(Vec::len).unwrap();
    assert!(lacking.is_empty(), "the page's table of options, under web/src, lacks {lacking:?}");
}

/// Each word that starts with two dashes, without them.
fn flags_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|next: char| next != '-' && !next.is_ascii_lowercase());
    words.filter_map(|word| word.strip_prefix("--")).filter(|flag| flag.starts_with(char::is_alphabetic))
}

#[test]
fn the_manual_names_each_flag() {
    let manual = sources(repository().join("docs"), "md").concat();
    let named: BTreeSet<_> = flags_in(&manual).collect();
    for flag in ALL.iter().flat_map(|group| group.rows_of(Command)).map(Row::flag) {
        assert!(named.contains(flag.as_str()), "no page under docs/ names --{flag}");
    }
}

#[test]
fn the_readers_name_only_flags_that_the_libraries_have() {
    let folder = repository().join("crates/wallbreak-formats/src");
    let readers =
        ["read", "text", "options.rs"].map(|name| sources(folder.join(name), "rs").concat()).concat();
    let code: String = readers.lines().filter(|line| !line.trim().starts_with("//")).collect();
    assert!(flags_in(&code).count() > 20);
    for flag in flags_in(&code) {
        // npm has a class for volumes instead.
        for front_end in [Python, Npm].into_iter().filter(|&front_end| front_end != Npm || flag != "volume") {
            let said = in_keywords(&format!("--{flag}"), front_end);
            assert!(!said.starts_with('-'), "a reader names --{flag}, which {front_end:?} does not take");
        }
    }
}

#[test]
fn flags_in_messages_become_keywords() {
    let cases = [
        ["--threshold is for pictures", "threshold= is for pictures", "threshold is for pictures"],
        ["give --grey-cost or not", "give grey_cost=True or not", "give grey_cost: true or not"],
        [
            "give --skip-lines 2 --skip-columns 1.",
            "give skip_lines=2, skip_columns=1.",
            "give skip_lines: 2, skip_columns: 1.",
        ],
        [
            "the map's '--format x' (--legend 'a b=wall')",
            "the map's '--format x' (legend='a b=wall')",
            "the map's '--format x' (legend: 'a b=wall')",
        ],
        [
            "--legend 0=0,1=1, --format chars; --decimal is",
            "legend='0=0,1=1', format='chars'; decimal= is",
            "legend: '0=0,1=1', format: 'chars'; decimal is",
        ],
        [
            "--layer NAME or --wall-property or --cell-size 2,0.5",
            "layer='NAME' or wall_property= or cell_size=[2, 0.5]",
            "layer: ['NAME'] or wall_property or cell_size: [2, 0.5]",
        ],
        ["--legend  a=é b", "legend=  a=é b", "legend  a=é b"],
        ["é--breaks --brakes -- '", "é--breaks --brakes -- '", "é--breaks --brakes -- '"],
    ];
    for said in cases {
        assert_eq!([Command, Python, Npm].map(|front_end| in_keywords(said[0], front_end)), said);
    }
}
