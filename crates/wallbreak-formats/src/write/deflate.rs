//! Packs rows of floats as TIFF's DEFLATE does under the floating-point predictor (Adobe's Technical Note 3).
//!
//! That sorts a row's bytes into planes, from the highest of each float to the lowest. The low planes of measured costs
//! are noise, which takes most of the time to compress and does not shrink, so those are stored as they are (RFC 1951).

use std::io;

use flate2::{Compress, Compression, FlushCompress};
use simd_adler32::Adler32;

/// In a narrower row, the seams between planes would take more than is saved.
const WIDE_ROW: usize = 512;
/// The bytes of a plane that are looked at.
const SAMPLE: usize = 128;
/// More than a compressor takes.
const COMPRESSOR_BYTES: usize = 1 << 20;

pub(super) struct Packer {
    compressor: Compress,
    planes: Vec<u8>,
    differences: Vec<u8>,
}

impl Packer {
    pub fn new() -> io::Result<Self> {
        // The compressor cannot be refused its memory, so that is asked for first.
        std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(COMPRESSOR_BYTES)?;
        let compressor = Compress::new(Compression::fast(), false);
        Ok(Self { compressor, planes: Vec::new(), differences: Vec::new() })
    }

    /// Replaces `out` by a zlib stream of rows of `cols` numbers each.
    pub fn pack(&mut self, numbers: &[f64], cols: usize, out: &mut Vec<u8>) -> io::Result<()> {
        let Self { compressor, planes, differences } = self;
        for buffer in [&mut *planes, &mut *differences] {
            buffer.try_reserve((8 * cols + 1).saturating_sub(buffer.len()))?;
            buffer.resize(8 * cols + 1, 0);
        }
        begin(compressor, numbers, out)?;
        let (mut checksum, mut is_open) = (Adler32::new(), false);
        for row in numbers.chunks(cols) {
            for (plane, shift) in planes[1..].chunks_mut(cols).zip((0..8).rev()) {
                plane
                    .iter_mut()
                    .zip(row)
                    .for_each(|(byte, number)| *byte = (number.to_bits() >> (8 * shift)) as u8);
            }
            let differences = &mut differences[..8 * cols];
            differences
                .iter_mut()
                .zip(planes[1..].iter().zip(&*planes))
                .for_each(|(own, (byte, last))| *own = byte.wrapping_sub(*last));
            checksum.write(differences);
            for plane in differences.chunks(cols) {
                let is_stored = cols >= WIDE_ROW && is_noise(plane);
                if !is_stored {
                    compress(compressor, plane, FlushCompress::None, out)?;
                } else if is_open {
                    // A full flush, so that nothing later refers back across bytes that the compressor has not seen.
                    compress(compressor, &[], FlushCompress::Full, out)?;
                }
                for block in plane.chunks(u16::MAX.into()).filter(|_| is_stored) {
                    out.push(0);
                    out.extend(
                        [block.len() as u16, !(block.len() as u16)].map(u16::to_le_bytes).as_flattened(),
                    );
                    out.extend_from_slice(block);
                }
                is_open = !is_stored;
            }
        }
        compress(compressor, &[], FlushCompress::Finish, out)
            .map(|()| out.extend(checksum.finish().to_be_bytes()))
    }

    /// As [`pack`](Self::pack), as 32-bit integers under no predictor.
    pub fn pack_labels(&mut self, numbers: &[f64], out: &mut Vec<u8>) -> io::Result<()> {
        let Self { compressor, planes: bytes, .. } = self;
        bytes.try_reserve((4 * numbers.len()).saturating_sub(bytes.len()))?;
        bytes.resize(4 * numbers.len(), 0);
        // Unlike a cast, this addition vectorises. It leaves a whole number in the low bits.
        let label = |number: f64| ((number + (3_u64 << 51) as f64).to_bits() as u32).to_ne_bytes();
        bytes.as_chunks_mut().0.iter_mut().zip(numbers).for_each(|(own, &number)| *own = label(number));
        begin(compressor, numbers, out).and_then(|()| finish_with(compressor, bytes, out))
    }

    /// As [`pack`](Self::pack), under no predictor.
    pub fn pack_plain(&mut self, numbers: &[f64], out: &mut Vec<u8>) -> io::Result<()> {
        begin(&mut self.compressor, numbers, out)?;
        finish_with(&mut self.compressor, bytemuck::cast_slice(numbers), out)
    }
}

fn finish_with(compressor: &mut Compress, bytes: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    let mut checksum = Adler32::new();
    checksum.write(bytes);
    compress(compressor, bytes, FlushCompress::Finish, out)
        .map(|()| out.extend(checksum.finish().to_be_bytes()))
}

fn begin(compressor: &mut Compress, numbers: &[f64], out: &mut Vec<u8>) -> io::Result<()> {
    compressor.reset();
    out.clear();
    // More than the worst that compression can do.
    out.try_reserve(10 * numbers.len() + (1 << 10))?;
    out.extend([0x78, 0x01]);
    Ok(())
}

/// `out` has room for all that comes of it.
fn compress(
    compressor: &mut Compress,
    mut bytes: &[u8],
    flush: FlushCompress,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    loop {
        let before = compressor.total_in();
        compressor.compress_vec(bytes, out, flush)?;
        bytes = &bytes[(compressor.total_in() - before) as usize..];
        if bytes.is_empty() {
            return Ok(());
        }
    }
}

/// Whether few bytes equal the next, in a sample of some.
fn is_noise(plane: &[u8]) -> bool {
    let pairs = plane.windows(2).step_by(plane.len() / SAMPLE);
    pairs.filter(|pair| pair[0] == pair[1]).count() < SAMPLE / 4
}
