//! NumPy arrays of two or three dimensions and any real or boolean type.

use std::io::{BufRead, Read, Seek};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use wallbreak::Shape;

use super::samples::{Convert, Kind, as_stored, conversion, end_row};
use crate::error::{ReadError, printable};
use crate::format::Format;
use crate::input::Input;
use crate::legend::Legend;
use crate::map::Map;
use crate::options::ReadOptions;
use crate::read::canvas::Canvas;
use crate::read::memory::{check_claim, check_volume, zeroed};
use crate::read::symbols::{Symbols, Unread};

/// The bytes of rows that are read at once, in C's order and in Fortran's, which takes a read for each column.
const BAND_BYTES: [usize; 2] = [1 << 17, 1 << 26];

/// What a header says, with the input left at the first sample.
struct Array {
    header: NpyHeader,
    kind: Kind,
    is_boolean: bool,
    /// The bytes of a sample.
    size: usize,
    swapped: bool,
    convert: Convert,
}

fn read_header(input: &mut Input) -> Result<Array, ReadError> {
    check_header(input.fill_buf()?)?;
    let header = NpyHeader::from_reader(input).map_err(|error| {
        ReadError::new(format!("this is no sound .npy file: {}", printable(&error.to_string())))
    })?;
    let not_real = || {
        let found = printable(&header.dtype().descr());
        ReadError::new(format!("the array has the dtype {found}, but a map needs real numbers or booleans"))
    };
    let DType::Plain(dtype) = header.dtype() else { return Err(not_real()) };
    let kind = match dtype.type_char() {
        TypeChar::Bool | TypeChar::Uint => Kind::Unsigned,
        TypeChar::Int => Kind::Signed,
        TypeChar::Float => Kind::Float,
        _ => return Err(not_real()),
    };
    let size = dtype.num_bytes().ok_or_else(not_real)?;
    let convert = conversion(kind, size).ok_or_else(not_real)?;
    let swapped = size > 1 && dtype.endianness() != Endianness::of_machine();
    Ok(Array { header, kind, is_boolean: dtype.type_char() == TypeChar::Bool, size, swapped, convert })
}

/// Four or eight numbers for each cell of a map of some size, row after row.
pub(crate) fn read_factors(mut input: Input, [rows, cols]: [usize; 2]) -> Result<Vec<f64>, ReadError> {
    let Array { header, is_boolean, size, swapped, convert, .. } = read_header(&mut input)?;
    let each = match *header.shape() {
        _ if is_boolean => {
            return Err(ReadError::new("the array holds booleans, but direction costs are numbers"));
        }
        [down, across, each @ (4 | 8)] if [down, across] == [rows as u64, cols as u64] => each as usize,
        _ => {
            let (found, expected) = (header.shape(), format!("[{rows}, {cols}, 4] or [{rows}, {cols}, 8]"));
            return Err(ReadError::new(format!(
                "the array has the shape {found:?}, but direction costs for this map need {expected}"
            )));
        }
    };
    let start = input.stream_position()?;
    check_claim(rows as u64, cols as u64, (input.len() - start) / (size * each) as u64)?;
    let by_columns = header.order() == Order::Fortran;
    let len = if by_columns { rows } else { cols * each };
    let (mut factors, mut bytes, mut line) = (zeroed(rows * cols * each)?, zeroed(len * size)?, zeroed(len)?);
    for at in 0..factors.len() / len {
        input.read_exact(&mut bytes)?;
        if swapped {
            bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        }
        convert(&bytes, &mut line);
        let (first, step) =
            if by_columns { (at % cols * each + at / cols, cols * each) } else { (at * len, 1) };
        factors[first..].iter_mut().step_by(step).zip(&line).for_each(|(factor, &own)| *factor = own);
    }
    Ok(factors)
}

pub(in crate::read) fn read(mut input: Input, options: &ReadOptions) -> Result<Map, ReadError> {
    let array = read_header(&mut input)?;
    let room = (input.len() - input.stream_position()?) / array.size as u64;
    let shape = match *array.header.shape() {
        [rows, cols] | [1, rows, cols] | [rows, cols, 1] if !options.volume => {
            check_claim(rows, cols, room).map(|(rows, cols)| Shape::flat(rows, cols))?
        }
        [rows, cols] => check_volume([1, rows, cols], room)?,
        [layers, rows, cols] => check_volume([layers, rows, cols], room)?,
        ref found => {
            let cause = format!("the array has the shape {found:?}, but a map has two dimensions, or three");
            return Err(ReadError::new(cause));
        }
    };
    let may_be_mask = shape.is_volume && !array.is_boolean;
    let mut map = read_cells(input, array, shape, &options.legend).map_err(|error| error.within(shape))?;
    if may_be_mask {
        super::doubts::add_note(&mut map, &options.legend, Some((255.0, false)));
    }
    map.shaped(shape)
}

fn read_cells(mut input: Input, array: Array, shape: Shape, legend: &Legend) -> Result<Map, ReadError> {
    let Array { header, kind, is_boolean, size, swapped, convert } = array;
    let (start, rows, cols) = (input.stream_position()?, shape.layers * shape.rows, shape.cols);
    let by_columns = header.order() == Order::Fortran;
    let row_bytes = cols.saturating_mul(size);
    // In Fortran's order, the rows of a layer are spread over the whole file.
    let band_rows = match by_columns && shape.layers > 1 {
        true => rows,
        false => (BAND_BYTES[usize::from(by_columns)] / row_bytes).clamp(1, rows),
    };
    let (mut band, mut gathered) =
        (zeroed(band_rows.saturating_mul(row_bytes))?, zeroed(if by_columns { row_bytes } else { 0 })?);

    let mut read_rows = |symbols: &mut Symbols| {
        let mut canvas = Canvas::new(cols, legend.of_heights)?;
        for first in (0..rows).step_by(band_rows) {
            let height = band_rows.min(rows - first);
            let band = &mut band[..height * row_bytes];
            let offset = |cells: usize| start + cells as u64 * size as u64;
            if by_columns && height < rows {
                for (col, part) in band.chunks_mut(height * size).enumerate() {
                    input.read_at(offset(col * rows + first), part)?;
                }
            } else {
                input.read_at(offset(first * cols), band)?;
            }
            if swapped {
                band.chunks_exact_mut(size).for_each(<[u8]>::reverse);
            }
            for row in 0..height {
                if by_columns {
                    let place = row % shape.rows * shape.layers + row / shape.rows;
                    gather(&band[place * size..], height * size, size, &mut gathered);
                }
                convert(
                    if by_columns { &gathered } else { &band[row * row_bytes..][..row_bytes] },
                    canvas.costs(),
                );
                end_row(&mut canvas, symbols, None)?;
            }
        }
        canvas.finish(Format::Npy)
    };
    if is_boolean {
        if legend.of_heights {
            return Err(ReadError::new("the array holds booleans, which are no heights"));
        }
        let (no, yes) = legend.boolean(false).zip(legend.boolean(true)).ok_or(Unread::Boolean)?;
        return read_rows(&mut Symbols::costs(&Legend::new().with("0", no).with("1", yes)));
    }
    Symbols::maze_or_costs(&legend.with_spellings(as_stored(kind, 8 * size)), |symbols| {
        let map = read_rows(symbols)?;
        // An array of ones is a map of even costs, and not of walls.
        symbols.rule_out_maze_without_floor()?;
        Ok(map)
    })
}

/// Copies a sample from every `stride` bytes.
fn gather(band: &[u8], stride: usize, size: usize, row: &mut [u8]) {
    fn of_size<const SIZE: usize>(band: &[u8], stride: usize, row: &mut [u8]) {
        for (sample, from) in row.as_chunks_mut::<SIZE>().0.iter_mut().zip(band.chunks(stride)) {
            sample.copy_from_slice(&from[..SIZE]);
        }
    }
    [of_size::<1>, of_size::<2>, of_size::<4>, of_size::<8>, of_size::<16>][size.ilog2() as usize](
        band, stride, row,
    );
}

/// Keeps from the header's parser what would take it long or much memory: a huge length, deep nesting, and a
/// shape whose product overflows.
fn check_header(start: &[u8]) -> Result<(), ReadError> {
    let header = match *start.strip_prefix(b"\x93NUMPY").unwrap_or_default() {
        [1, _, a, b, ref rest @ ..] => rest.get(..u16::from_le_bytes([a, b]).into()),
        [_, _, a, b, 0, 0, ref rest @ ..] => rest.get(..u16::from_le_bytes([a, b]).into()),
        _ => None,
    };
    let header = header.ok_or_else(|| ReadError::new("this is no .npy file, or its header is cut short"))?;
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > 3 {
        return Err(ReadError::new("the array has records, but a map needs real numbers or booleans"));
    }
    let shape = String::from_utf8_lossy(header.rsplit(|&byte| byte == b'(').next().unwrap_or_default());
    let sides =
        shape.split(|symbol: char| !symbol.is_ascii_digit()).filter_map(|side| side.parse::<f64>().ok());
    match sides.map(|side| side.max(1.0)).product::<f64>() < 1e19 {
        true => Ok(()),
        false => Err(ReadError::new("the array's shape is too large: the limit is 2^31 cells")),
    }
}
