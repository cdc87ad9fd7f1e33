//! Scenarios and tables of queries.

use wallbreak::{Cell, Grid};
use wallbreak_formats::{Queries, read_points};

use crate::common::as_saved;

#[test]
fn every_form_gives_the_same_queries() {
    let expected = [(Cell::new(0, 1), Cell::new(2, 3)), (Cell::new(4, 5), Cell::new(6, 7))];
    for text in [
        "0,1,2,3\n4,5,6,7\n",
        "Today's orders\nfrom_row,from_col,to_row,to_col\n0,1,2,3,\n4,5,6,7,\n",
        "id;Start X;Start Y;Goal X;Goal Y\na;1;0;3;2\nb;5,0;4;7;6\n",
        "# from_row from_col to_row to_col\n0.0e+00 1 2 3\n# next\n4 5 6 7\n",
        "version 1\n0\tmy maps/a.map\t9\t8\t1\t0\t3\t2\t2.83\n0\ta.map\t9\t8\t5\t4\t7\t6\t2.83\n",
        "version 1.0\n0 my maps/a.map 9 8 1 0 3 2 2.83\n0 a.map 9 8 5 4 7 6 2.83\n",
    ] {
        for form in as_saved(text) {
            assert_eq!(Queries::from_bytes(&form).unwrap().pairs(), expected, "{text}");
        }
    }
}

#[test]
fn no_line_is_dropped_or_guessed_at() {
    for (text, words) in [
        ("#N/A,1,2,3\n4,5,6,7\n", "line 1, column 1: expected a whole number"),
        ("0,1,2,3\n4,,6,7\n", "line 2, column 3"),
        ("0,1,2\n", "has 3 fields"),
        ("0,1,2,-3\n", "'-3'"),
        ("0;1.000;2;3\n", "'1.000'"),
        ("a,b,c,d\n0,1,2,3\n", "the header must name"),
        ("version 1\n0 a.map 9 8 1 0 3 2\n", "a scenario's has 9"),
    ] {
        let error = Queries::from_bytes(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(read_points(b"#N/A,1\n2,3\n").is_err());
}

#[test]
fn a_scenario_is_checked_against_its_map_and_its_rounding() {
    let queries =
        Queries::from_bytes(b"version 1\n0 a 9 8 0 0 1 1 1.41\n0 a 9 8 0 0 1 1 0\n0 a 9 8 0 0 0 0 0\n")
            .unwrap();
    let agree =
        |cost| queries.lengths().unwrap().iter().map(|length| length.matches(cost)).collect::<Vec<_>>();
    assert_eq!(agree(2f64.sqrt()), [true, false, false]);
    assert_eq!(agree(1.43), [false; 3]);
    assert_eq!(agree(f64::INFINITY), [false, true, false]);
    assert_eq!(agree(0.0), [false, false, true]);
    assert!(queries.check_fit(&Grid::new(8, 9).unwrap()).is_ok());
    assert!(queries.check_fit(&Grid::new(9, 8).unwrap()).is_err());
}
