//! What Tiled maps hold besides tiles: objects, collision shapes, classes, groups and offsets.

use wallbreak_formats::{Map, ReadOptions};

use crate::common::{assert_notes, assert_reads, assert_refused, drawing, legend, plain};

const SOLID: &str = r#"<properties><property name="solid" value="true"/></properties>"#;

/// A map of 3 rows and 4 columns, whose cells are 10 pixels wide and high.
fn tmx(set: &str, layers: &str) -> String {
    let size = r#"tilewidth="10" tileheight="10""#;
    format!(r#"<map width="4" height="3" {size}><tileset firstgid="1" {size}>{set}</tileset>{layers}</map>"#)
}

fn objects(objects: &str) -> String {
    format!(r#"<objectgroup name="o">{objects}</objectgroup>"#)
}

/// A layer with this tile in its second row and column.
fn one_tile(id: u32, attributes: &str, inside: &str) -> String {
    let data = format!(r#"<data encoding="csv">0,0,0,0,0,{id},0,0,0,0,0,0</data>"#);
    format!(r#"<layer name="t" width="4" height="3" {attributes}>{inside}{data}</layer>"#)
}

fn cost(value: &str) -> String {
    format!(r#"<properties><property name="cost" value="{value}"/></properties>"#)
}

fn by_properties() -> ReadOptions {
    plain().wall_property("solid").cost_property("cost")
}

#[track_caller]
fn assert_walls(file: &str, options: &ReadOptions, rows: &str) {
    let map = crate::common::read(file, options);
    assert_eq!(drawing(&map).replace(' ', ""), rows, "{file}");
}

#[test]
fn an_object_covers_the_centres_that_it_holds_and_the_steps_that_it_cuts() {
    for (object, rows) in [
        (r#"x="10" y="0" width="20" height="20">"#, ".##./.##./...."),
        (r#"x="8.5" y="-30" width="13" height="52">"#, ".#../.#../...."),
        (r#"x="21" y="0" width="2" height="30">"#, "..#./..#./..#."),
        (r#"x="31" y="21" width="2" height="2">"#, "..../..../...#"),
        (r#"x="30" y="0" width="20" height="10" rotation="90">"#, "..#./..#./...."),
        (r#"x="0" y="0" width="40" height="30"><ellipse/>"#, ".##./####/.##."),
        (r#"x="0" y="0" width="40" height="10"><capsule/>"#, "####/..../...."),
        (r#"x="0" y="0"><polygon points="0,0 32,0 0,32"/>"#, "###./##../#..."),
        (r#"x="2" y="12"><polyline points="0,0 25,0 25,-12"/>"#, "..#./###./...."),
        (r#"gid="1" x="10" y="30" width="20" height="10">"#, "..../..../.##."),
        (r#"gid="1" x="10" y="10" rotation="90">"#, "..../.#../...."),
        (r#"x="15" y="15"><point/>"#, "..../..../...."),
        (r#"x="0" y="0" width="40" height="30"><text>Hello</text>"#, "..../..../...."),
        (r#"x="1e300" y="1e300" width="1e308" height="1e308" rotation="45">"#, "..../..../...."),
    ] {
        assert_walls(&tmx("", &objects(&format!("<object {object}</object>"))), &plain().layer("o"), rows);
    }
    let centred = tmx(r#"<tileoffset x="10" y="0"/>"#, &objects(r#"<object gid="1" x="15" y="15"/>"#));
    let centred = centred.replace("firstgid", r#"objectalignment="center" firstgid"#);
    assert_walls(&centred, &legend("1=start"), "..../..S./....");
}

#[test]
fn an_isometric_map_counts_objects_along_its_axes() {
    let both = r#"<object x="10" y="0" width="20" height="10"/><object gid="1" x="10" y="30"/>"#;
    let isometric = |layers: &str| {
        tmx("", layers)
            .replace("<map", r#"<map orientation="isometric""#)
            .replace(r#"tilewidth="10""#, r#"tilewidth="20""#)
    };
    assert_walls(&isometric(&objects(both)), &plain().layer("o"), ".##./..../#...");
    let raised = isometric(&one_tile(1, r#"offsety="-10""#, ""));
    assert_walls(&raised, &plain().layer("t"), "..../.#../....");
    assert_notes(raised, &plain().layer("t"), &["is taken for height"]);
}

#[test]
fn properties_come_from_the_object_then_its_tile_then_its_layer_and_groups() {
    let square =
        |x: u32, inside: &str| format!(r#"<object x="{x}" y="0" width="10" height="10">{inside}</object>"#);
    let door = square(10, &SOLID.replace("true", "false"));
    let shown = r#"<object gid="1" x="0" y="30"/>"#;
    let layers = [
        format!(
            "<group>{}{}</group>",
            cost("4"),
            objects(&[&square(20, ""), &square(30, &cost("5")), shown].concat())
        ),
        format!("<group>{SOLID}<group>{}</group></group>", objects(&(square(0, "") + &door))),
        one_tile(2, "", &cost("9")),
    ];
    let file = tmx(&format!(r#"<tile id="0">{}</tile>"#, cost("3")), &layers.concat());
    assert_walls(&file, &by_properties(), "#.45/.9../3...");
    assert_walls(&file.replace(",2,", ",1,"), &by_properties(), "#.45/.3../3...");
    assert_refused(
        file.replace(r#"value="5""#, r#"value="-5""#),
        &by_properties(),
        "the object at 30,0 costs '-5'",
    );
    assert_refused(&file, &plain(), "Its object layers: '/o', '//o'");
}

#[test]
fn offsets_add_up_and_move_tiles_by_whole_cells() {
    let shifted =
        |outer: &str, inner: &str| tmx("", &format!("<group {outer}>{}</group>", one_tile(1, inner, "")));
    for (file, rows, notes) in [
        (shifted(r#"offsetx="14""#, r#"offsetx="6" offsety="-10""#), "...#/..../....", &[][..]),
        (shifted("", r#"offsetx="-5""#), "..../.#../....", &["too small to move"]),
        (shifted("", r#"offsety="8""#), "..../..../.#..", &["by 0 in x and 1 in y"]),
        (shifted("", r#"offsetx="-20""#), "..../..../....", &["leave the map"]),
    ] {
        assert_walls(&file, &plain().layer("t"), rows);
        assert_notes(&file, &plain().layer("t"), notes);
    }
    let moved = objects(r#"<object x="4" width="10" height="10"/>"#).replace("name", r#"offsetx="16" name"#);
    assert_walls(&tmx("", &moved), &plain().layer("o"), "..#./..../....");
}

#[test]
fn collision_shapes_follow_their_tiles() {
    // A tile of two cells by two, whose top left quarter collides.
    let shape = r#"<objectgroup><object x="0" y="0" width="10" height="10"></object></objectgroup>"#;
    let set = format!(r#"<tile id="0"><image width="20" height="20"/>{shape}</tile>"#);
    let options = plain().collision_shapes(true);
    for (flips, rows) in [
        (0, ".#../..../...."),
        (0b1000, "..#./..../...."),
        (0b0100, "..../.#../...."),
        (0b1010, "..#./..../...."),
    ] {
        assert_walls(&tmx(&set, &one_tile(flips << 28 | 1, "", "")), &options, rows);
    }
    let stretched = tmx(&set, &objects(r#"<object gid="2147483649" x="0" y="30" width="40" height="20"/>"#));
    assert_walls(&stretched, &options, "..../..##/....");
    assert_walls(
        &stretched.replace("></object>", &format!(">{SOLID}</object>")),
        &plain().wall_property("solid"),
        "..../..##/....",
    );
    assert_refused(&stretched, &plain().wall_property("solid"), "which --collision-shapes reads as walls");
    assert_refused(tmx("", &one_tile(1, "", "")), &options, "no tile has a collision shape");
}

const PROJECT: &str = r#"{"propertyTypes": [
    {"type": "class", "name": "Wall", "members": [{"name": "solid", "type": "bool", "value": true}]},
    {"type": "class", "name": "Rock", "members": [{"name": "body", "type": "class", "propertyType": "Wall", "value": {}}]}]}"#;

#[test]
fn a_class_gives_defaults_from_the_nearest_project() {
    let open = SOLID.replace("true", "false");
    let set = format!(
        r#"<tile id="0" type="Wall"/><tile id="1" class="Wall">{open}</tile><tile id="2" type="Rock"/>"#
    );
    let shown =
        objects(r#"<object gid="1" y="10"/><object gid="2" x="10" y="10"/><object gid="3" x="20" y="10"/>"#);
    let file = tmx(&set, &(shown + &one_tile(4, r#"class="Wall""#, "")));
    let options = plain().companion("game.tiled-project", PROJECT.as_bytes());
    assert_walls(&file, &options.clone().wall_property("solid"), "#.../.#../....");
    assert_walls(&file, &options.wall_property("body.solid"), "..#./..../....");
    assert_notes(&file, &plain().wall_property("solid"), &["no .tiled-project was found"]);

    for types in [
        r#"<objecttypes><objecttype name="Wall"><property name="solid" default="true"/></objecttype></objecttypes>"#,
        r#"[{"name": "Wall", "properties": [{"name": "solid", "value": true}]}]"#,
    ] {
        let options = plain().companion("a.tiled-project", *br#"{"objectTypesFile": "types"}"#);
        assert_walls(
            &file,
            &options.companion("types", types.as_bytes()).wall_property("solid"),
            "#.../.#../....",
        );
    }

    let folder = tempfile::tempdir().unwrap();
    let (project, path) = (folder.path().join("game.tiled-project"), folder.path().join("maps/a.tmx"));
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    std::fs::write(&project, PROJECT).and(std::fs::write(&path, &file)).unwrap();
    let map = Map::open(&path, &plain().wall_property("solid")).unwrap();
    assert_eq!((drawing(&map).matches('#').count(), map.files().len()), (2, 2));
}

#[test]
fn a_template_gives_what_its_objects_leave_out() {
    let wall = format!(r#"<template><object width="20" height="10">{SOLID}</object></template>"#);
    let bush = r#"{"tileset": {"firstgid": 1, "source": "plants.tsx"}, "object": {"gid": 2}}"#;
    let plants = format!(r#"<tileset><tile id="1">{}</tile></tileset>"#, cost("6"));
    let placed = r#"<object template="wall.tx"/><object template="wall.tx" x="30" y="10" height="20"/>
        <object template="kit/bush.tj" x="10" y="30"/>"#;
    let options =
        by_properties().companion("bush.tj", bush.as_bytes()).companion("plants.tsx", plants.as_bytes());
    assert_refused(tmx("", &objects(placed)), &options, "its template 'wall.tx'");
    assert_walls(
        &tmx("", &objects(placed)),
        &options.companion("wall.tx", wall.as_bytes()),
        "##../...#/.6.#",
    );
}

#[test]
fn json_says_the_same_as_xml() {
    let file = r#"{"width": 4, "height": 2, "tilewidth": 10, "tileheight": 10,
      "tilesets": [{"firstgid": 1, "tilewidth": 10, "tileheight": 10, "tiles": [
        {"id": 0, "objectgroup": {"objects": [{"x": 1, "y": 1, "width": 2, "height": 2, "ellipse": true}]}}]}],
      "layers": [{"type": "group", "offsetx": 10, "properties": [{"name": "cost", "value": 7}], "layers": [
        {"type": "tilelayer", "width": 4, "height": 2, "data": [1, 2, 0, 0, 0, 0, 0, 0]},
        {"type": "objectgroup", "objects": [
          {"x": 0, "y": 10, "polygon": [{"x": 0, "y": 0}, {"x": 10, "y": 0}, {"x": 5, "y": 10}]},
          {"x": 25, "y": 15, "point": true, "type": "Wall"}]}]}]}"#;
    let options = by_properties().collision_shapes(true).companion("a.tiled-project", PROJECT.as_bytes());
    assert_reads(file, &options, ". # 7 ./. 7 . #");
}

#[test]
fn a_missing_tile_set_is_an_error_under_any_property() {
    let marked =
        r#"<object x="0" y="0"><properties><property name="is" value="wall"/></properties></object>"#;
    let file = tmx("", &objects(marked)).replace(r#"firstgid="1""#, r#"firstgid="1" source="gone.tsx""#);
    for options in [plain().meaning_property("is"), plain().wall_property("is"), plain().cost_property("is")]
    {
        let error = wallbreak_formats::Map::from_bytes(file.as_bytes(), None, &options).unwrap_err();
        assert!(error.to_string().contains("gone.tsx"), "{error}");
    }
}
