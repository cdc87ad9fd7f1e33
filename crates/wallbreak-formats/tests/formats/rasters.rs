//! NumPy arrays, ESRI ASCII rasters and GeoTIFF.

use std::io::Cursor;

use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;
use wallbreak::{Cell, Terrain};
use wallbreak_formats::Map;

use crate::common::{as_saved, assert_reads, assert_refused, cells, legend, npy, plain, read};

#[test]
fn arrays_of_every_type_and_order_are_read() {
    macro_rules! check {
        ($($kind:ty => $name:literal),*) => {$(
            for (order, values) in [("False", [2, 3, 4, 5, 6, 100]), ("True", [2, 5, 3, 6, 4, 100])] {
                let values = values.map(|value| value as $kind);
                for (end, bytes) in [('<', values.map(<$kind>::to_le_bytes)), ('>', values.map(<$kind>::to_be_bytes))] {
                    let file = npy(&format!("{end}{}", $name), order, "2, 3", bytes.as_flattened());
                    assert_reads(file, &plain(), "2 3 4/5 6 100");
                }
            }
        )*};
    }
    check!(u8 => "u1", u16 => "u2", u32 => "u4", u64 => "u8", f32 => "f4");
    check!(i8 => "i1", i16 => "i2", i32 => "i4", i64 => "i8", f64 => "f8");
    assert_reads(npy("<f2", "False", "1, 2", &[0, 0x38, 0, 0x7c]), &plain(), "0.5 *");
    assert_reads(npy("|u1", "False", "2, 1, 1", &[0, 1]), &plain(), "./#");
    assert_reads(npy("|u1", "False", "1, 2", &[1, 1]), &plain(), ". .");
    assert_reads(npy("|b1", "False", "1, 2", &[0, 1]), &legend("true=floor"), "# .");
}

#[test]
fn arrays_that_are_no_maps_are_refused() {
    for (dtype, shape, words) in [
        ("|b1", "1, 2", "--legend true=wall"),
        ("|i1", "1, 2", "cell 0,0 holds '-1'"),
        ("<c8", "1, 1", "real numbers"),
        ("|O", "1, 1", "real numbers"),
        ("|u1", "8,", "two dimensions"),
        ("|u1", "40000, 40000", "too short"),
        ("|u1", "100000, 100000", "too large"),
        ("|u1", "1099511627776, 1099511627776", "too large"),
    ] {
        assert_refused(npy(dtype, "False", shape, &[255; 8]), &plain(), words);
    }
}

const HEADER: &str = "ncols 3\nNROWS 2\nxllcorner 100\nyllcenter 205\ncellsize 10\nNODATA_value 0\n";

#[test]
fn ascii_rasters_keep_their_place_and_their_gaps() {
    for form in as_saved(&format!("{HEADER} 1 0 2.5\n 4 1,5 6\n")) {
        assert_reads(&form, &plain(), ". * 2.5/4 1.5 6");
        assert_eq!(
            read(form, &plain()).georeference().unwrap().transform(),
            [10.0, 0.0, 100.0, 0.0, -10.0, 220.0]
        );
    }
    assert_reads(format!("{HEADER}1 0\n2 4\n5 6"), &legend("0=9,6=wall"), ". 9 2/4 5 #");
    assert_reads("ncols 2 nrows 1 -9999 3", &plain(), "* 3");
    assert_reads("ncols 2 nrows 1 nodata_value nan nan 3", &plain(), "* 3");
    assert_reads("ncols 2 nrows 1 nodata_value -3.4028234663852886e+38 -3.402823e+38 3", &plain(), "* 3");
    for (body, words) in [
        ("1 2 3\n4 5\n", "5 numbers, too few"),
        ("1 2 3\n4 5\n6\n", "line 9, column 1: row 1 has fewer"),
        ("1 2 3 4 5 6 7\n", "more numbers"),
        ("1 2 3\r\n4 -5 6\n", "line 8, column 3: cell 1,1 holds '-5'"),
        ("1 2 3\n4 x 6\n", "'x' is no number"),
    ] {
        assert_refused(format!("{HEADER}{body}"), &plain(), words);
    }
    assert_refused("ncols 40000 nrows 40000 1", &plain(), "too short");
}

#[test]
fn a_prj_file_says_whether_units_are_degrees() {
    let degrees = |prj: &str| {
        let options = plain().companion("a.prj", prj.as_bytes());
        let map = Map::from_bytes(
            b"ncols 1 nrows 1 xllcorner 8 yllcorner 47 cellsize 0.01 1",
            Some("a.asc"),
            &options,
        );
        map.unwrap().georeference().unwrap().looks_like_degrees()
    };
    assert_eq!(["GEOGCS[\"a\"]", "PROJCS[\"a\",GEOGCS[\"b\"]]", ""].map(degrees), [true, false, true]);
}

#[test]
fn words_may_span_the_buffers_of_a_file() {
    let cost = |cell: Cell| (cell.row * 200 + cell.col) as f64 + 0.25;
    let numbers: Vec<_> = (0..40_000).map(|index| format!("{index}.25")).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("ncols 200\nnrows 200\n{}", numbers.join(" "))).unwrap();
    let grid = Map::open(&file, &plain()).unwrap().into_grid();
    assert!(cells(&grid).all(|cell| grid.get(cell) == Some(Terrain::Floor(cost(cell)))));
}

#[test]
fn a_geotiff_is_read_whatever_its_compression() {
    let deflate = Compression::Deflate(Default::default());
    for compression in [Compression::Uncompressed, Compression::Lzw, Compression::Packbits, deflate] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(compression);
        let mut image = encoder.new_image::<colortype::Gray32Float>(2, 3).unwrap();
        image.rows_per_strip(2).unwrap();
        let tags = image.encoder();
        tags.write_tag(Tag::GdalNodata, "-0.1").unwrap();
        tags.write_tag(Tag::ModelPixelScaleTag, &[2.0, 4.0, 0.0][..]).unwrap();
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 10.0, 50.0, 0.0][..]).unwrap();
        // Geographic, in EPSG:4326, with the tie point at the centre of its pixel.
        let keys: [u16; 16] = [1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 2, 2048, 0, 1, 4326];
        tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
        image.write_data(&[2.0, 0.5, -0.1, 4.0, 5.0, 6.0]).unwrap();
        assert_reads(file.get_ref(), &plain(), "2 0.5/* 4/5 6");
        let world = read(file.get_ref(), &plain()).georeference().unwrap().clone();
        assert_eq!((world.xy(Cell::new(0, 0)), world.cell_size()), ((10.0, 50.0), (4.0, 2.0)));
        assert!(world.epsg() == Some(4326) && world.looks_like_degrees());
    }
}

/// A TIFF of these tags, each with one short value, and then its data at offset 200.
fn tiff(tags: &[(u16, u16)], data: &[u8]) -> Vec<u8> {
    let entries = tags.iter().flat_map(|&(tag, value)| [tag, 3, 1, 0, value, 0]);
    let words = [0x4949, 42, 8, 0, tags.len() as u16].into_iter().chain(entries).chain(std::iter::repeat(0));
    words.take(100).flat_map(u16::to_le_bytes).chain(data.iter().copied()).collect()
}

#[test]
fn tiles_palettes_and_packed_bits_give_the_stored_numbers() {
    let strip = |bits, photometric, size| {
        [(256, 3), (257, 1), (258, bits), (262, photometric), (273, 200), (279, size)]
    };
    for photometric in [0, 1, 3] {
        assert_reads(tiff(&strip(8, photometric, 3), &[2, 3, 4]), &plain(), "2 3 4");
    }
    assert_reads(tiff(&strip(4, 1, 2), &[0x23, 0x40]), &plain(), "2 3 4");
    assert_reads(tiff(&strip(8, 1, 0), &[]), &plain(), "0 0 0");
    let zstandard = [&strip(8, 1, 12)[..], &[(259, 50000)]].concat();
    assert_reads(tiff(&zstandard, b"\x28\xb5\x2f\xfd\x20\x03\x19\0\0\x02\x03\x04"), &plain(), "2 3 4");
    let tile = |side| {
        [
            (256, side),
            (257, side),
            (258, 8),
            (262, 1),
            (322, side + 14),
            (323, side + 14),
            (324, 200),
            (325, 256),
        ]
    };
    let counting: Vec<u8> = (0..=255).collect();
    assert_reads(tiff(&tile(2), &counting), &plain(), "0 ./16 17");
    assert_refused(tiff(&tile(40_000), &counting), &plain(), "too short");
}
