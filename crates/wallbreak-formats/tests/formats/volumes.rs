//! The files that hold volumes, and the lists of places in them.

use std::io::Cursor;

use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;
use wallbreak::{Cell, Terrain, Volume, Voxel};
use wallbreak_formats::write::{Raster, TextMap};
use wallbreak_formats::{FeatureOptions, Map, ReadOptions, read_claim_on, read_points, read_queries};

use crate::common::{
    as_saved, assert_notes, assert_refused, drawing, gdal_fixtures, legend, npy, plain, read,
};

fn layered() -> ReadOptions {
    plain().volume(true)
}

fn volume(map: Map) -> Volume {
    map.into_grid().try_into().unwrap()
}

/// Each voxel costs 2 more than its place in C's order.
fn counted(size: [usize; 3]) -> Volume {
    Volume::from_costs(size, &Vec::from_iter((0..size.iter().product()).map(|at: usize| at as f64 + 2.0)))
        .unwrap()
}

#[test]
fn blank_lines_part_the_layers_of_text_however_it_was_saved() {
    for text in
        ["S.#\n.2.\n\n###\n..E\n", "S,.,#\n.,2,.\n\n\n#,#,#\n.,.,E\n", "2 2 3\nS.#\n.2.\n\n###\n..E\n\n"]
    {
        for bytes in as_saved(text) {
            let map = read(&bytes, &layered());
            assert_eq!(drawing(&map), "S . #/. 2 ./# # #/. . E");
            assert_eq!(volume(map).size(), [2, 2, 3], "{}", bytes.escape_ascii());
        }
    }
    assert_eq!(volume(read("S.\n\n..\n\n.E\n", &layered())).size(), [3, 1, 2]);
    assert!(Volume::try_from(read("S.\n\n.E\n", &plain()).into_grid()).is_err());
    assert_notes("S.\n.E\n", &layered(), &["one layer"]);
    assert_refused("..\n..\n\n..\n", &layered(), "line 4, column 1: layer 1 has 1 row, but layer 0 has 2");
    assert_refused("..\n..\n\n..\n...\n", &layered(), "line 5");
    assert_refused("..\n..\n\n..\n.?\n", &layered(), "at cell 1,1,1;");
    assert_refused("[[1, 2]]", &layered(), "--volume is for");
    let written = TextMap::new(counted([2, 2, 2]).grid(), &[], &[], &[]);
    assert_eq!(volume(read(written.text(), &layered())), counted([2, 2, 2]));
}

#[test]
fn an_array_of_three_axes_is_a_volume_in_either_order() {
    let by_rows = Vec::from_iter(2..26);
    let by_columns = Vec::from_iter((0..24).map(|at| by_rows[at % 2 * 12 + at / 2 % 3 * 4 + at / 6]));
    for (order, data) in [("False", &by_rows), ("True", &by_columns)] {
        assert_eq!(volume(read(npy("|u1", order, "2, 3, 4", data), &plain())), counted([2, 3, 4]));
    }
    for (shape, size) in [("1, 6, 4", [1, 6, 4]), ("6, 4, 1", [6, 4, 1]), ("6, 4", [1, 6, 4])] {
        let file = npy("|u1", "False", shape, &by_rows);
        assert_eq!(read(&file, &plain()).grid().rows(), 6);
        assert_eq!(volume(read(&file, &layered())), counted(size));
    }
    assert_refused(npy("|i1", "False", "2, 2, 2", &[2, 2, 2, 2, 2, 2, 255, 2]), &plain(), "cell 1,1,0 holds");
    assert_refused(npy("|u1", "False", "1000, 1000, 1000", &[2; 8]), &plain(), "too short");
    assert_refused(npy("|u1", "False", "9000, 9000, 9000", &[2; 8]), &plain(), "2^31 voxels");
}

#[test]
fn the_pages_of_a_tiff_are_layers_only_if_asked() {
    let stack = |sizes: &[[u32; 2]], description: &str| {
        let (mut file, mut costs) = (Cursor::new(Vec::new()), 2..);
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        for &[rows, cols] in sizes {
            let mut page = encoder.new_image::<colortype::Gray16>(cols, rows).unwrap();
            page.encoder().write_tag(Tag::ImageDescription, description).unwrap();
            page.write_data(&Vec::from_iter(costs.by_ref().take((rows * cols) as usize))).unwrap();
        }
        file.into_inner()
    };
    assert_eq!(
        volume(read(stack(&[[2, 3]; 4], "ImageJ=1\nimages=4\nslices=4"), &layered())),
        counted([4, 2, 3])
    );
    assert!(read(stack(&[[2, 3]; 4], "a"), &plain()).notes()[0].contains("--volume"));
    assert_refused(stack(&[[2, 3], [3, 2]], "a"), &layered(), "layer 1 is 3 by 2, but layer 0 is 2 by 3");
    assert_eq!(
        volume(read(stack(&[[2, 3]; 4], r#"{"shape": [1, 4, 2, 3]}"#), &layered())),
        counted([4, 2, 3])
    );
    for description in [
        "ImageJ=1\nimages=4\nchannels=2\nslices=2",
        "ImageJ=1\nimages=9",
        r#"{"shape": [2, 2, 2, 3]}"#,
        r#"<Pixels SizeZ="2" SizeC="2" SizeT="1">"#,
    ] {
        assert_refused(stack(&[[2, 3]; 4], description), &layered(), "not the layers of one volume");
    }
}

#[test]
fn the_gaps_of_lerc_are_solid_in_a_volume_too() {
    let mut file = std::fs::read(gdal_fixtures().join("lerc.tif")).unwrap();
    // NODATA becomes a number, so that only the codec says what NaN is.
    let no_data = file.windows(4).position(|bytes| bytes == b"nan\0").unwrap();
    file[no_data..][..3].copy_from_slice(b"-99");
    let flat = read(&file, &plain()).into_grid();
    assert!(
        (0..flat.cols())
            .any(|col| (0..flat.rows()).any(|row| flat.get(Cell::new(row, col)) == Some(Terrain::Solid)))
    );
    assert_eq!(volume(read(&file, &layered())), Volume::from_grid(flat, 1).unwrap());
}

#[test]
fn a_raster_of_a_volume_reads_back_the_same() {
    let expected = counted([3, 2, 4]);
    let raster = Raster::new(0, 0, |cell| (cell.row * 4 + cell.col + 2) as f64).like(expected.grid());
    let (mut csv, mut array, mut tiff) = (Vec::new(), Vec::new(), Cursor::new(Vec::new()));
    raster.csv(&mut csv).and(raster.npy(&mut array)).and(raster.geotiff(&mut tiff, None)).unwrap();
    [csv, array, tiff.into_inner()]
        .iter()
        .for_each(|file| assert_eq!(volume(read(file, &layered())), expected));
    assert!(raster.asc(Vec::new(), None).is_err());
}

#[test]
fn a_voxel_map_lists_its_walls_or_its_floor_by_x_y_and_z() {
    for bytes in as_saved("voxel 3 1 2\n2 0 1\n0 0 0\n2 0 1\n") {
        assert_eq!(drawing(&read(&bytes, &plain())), "# . ./. . #");
    }
    assert_eq!(drawing(&read("rev_voxel 3 1 2\n2 0 1\n", &legend("#=solid"))), "* * */* * .");
    assert_eq!(volume(read("voxel 4 3 2\n3 2 1\n", &plain())).get(Voxel::new(1, 2, 3)), Some(Terrain::WALL));
    assert_refused("voxel 3 1 2\n0 1 0\n", &plain(), "line 2, column 1: this voxel lies outside");
    assert_refused("voxel 3 1 2\n0 0\n", &plain(), "line 2, column 4: a line has three numbers");
    assert_refused("voxel 3 1 2\n0 -1 0\n", &plain(), "line 2, column 3: expected a whole number");
    assert_refused("voxel 3 0 2\n", &plain(), "line 1");
    assert_refused("voxel 99999 99999 99999\n", &plain(), "2^31 voxels");
    assert_refused("voxel 1 46000 46000\n", &plain(), "too thin");
    assert_refused("version 1\na.3dmap\n", &plain(), "scenario");
}

#[test]
fn lists_name_voxels() {
    let (map, flat) = (read("voxel 4 3 2\n", &plain()), read("....\n", &plain()));
    let [start, goal] = [[1, 0, 3], [0, 2, 1]]
        .map(|[layer, row, col]| volume(map.clone()).cell(Voxel::new(layer, row, col)).unwrap());
    let files = [
        "1,0,3,0,2,1\n",
        "to_col,to_row,to_layer,from_layer,from_row,from_col\n1,2,0,1,0,3\n",
        "version 1\nplant 01.3dmap\n3 0 1 1 2 0 3.14626437 1.000\n",
        "version 2\na.3dmap\n3 0 1 1 2 0 3.14626437 1.000 0\n",
    ];
    for bytes in files.into_iter().flat_map(as_saved) {
        assert_eq!(read_queries(&bytes, &map).unwrap().pairs(), [(start, goal)], "{}", bytes.escape_ascii());
    }
    for (file, map, words) in [
        ("0,0,1,1\n", &map, "should have 6: from_layer,from_row,from_col,to_layer,to_row,to_col"),
        ("from_row,from_col,to_row,to_col\n0,0,1,1\n", &map, "must name the columns from_layer"),
        ("0,3,0,0,0,0\n", &map, "start 0,3,0 is off the map"),
        ("version 1\n0 a.map 4 3 0 0 1 1 1.41\n", &map, "for a flat map"),
        ("version 1\na.3dmap\n0 0 0 1 0 0 1 1\n", &flat, "for a volume"),
        ("version 1\na.3dmap\n0 0 0 1 0 2 1 1\n", &map, "line 3"),
    ] {
        let fault = read_queries(file.as_bytes(), map).unwrap_err().to_string();
        assert!(fault.contains(words), "{fault}");
    }
    assert_eq!(read_points(b"z,x,y\n1,3,0\n", &map).unwrap(), [start]);
    assert_eq!(read_claim_on(br#"{"path": [[1, 0, 3]]}"#, map.grid()).unwrap().path(), [start]);
    assert!(
        read_claim_on(br#"{"path": [[0, 3]]}"#, map.grid())
            .unwrap_err()
            .to_string()
            .contains("[layer, row, col]")
    );
    let labels = Vec::from_iter((0..24).map(|at| u8::from(at == 15)));
    let features =
        map.read_features(&npy("|u1", "False", "2, 3, 4", &labels), &FeatureOptions::new()).unwrap();
    assert_eq!((&*features.as_slice()[0].id, &features.as_slice()[0].cells[..]), ("1", &[start][..]));
}
