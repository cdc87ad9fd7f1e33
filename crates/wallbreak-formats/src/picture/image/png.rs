//! A canvas as pixels, and those as PNG.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::canvas::{Canvas, GLYPH_WIDTH, LINE_HEIGHT, Point, Rect, Shape, text_width};
use crate::picture::color::Color;

impl Canvas {
    pub fn to_png(&self) -> Vec<u8> {
        let count = self.width * self.height;
        let (colors, cover) = (vec![Color::WHITE; count], vec![0; count]);
        let mut pixels =
            Pixels { width: self.width, height: self.height, colors, cover, covered: Vec::new() };
        self.shapes.iter().for_each(|shape| pixels.draw(shape));
        encode(self.width, &pixels.colors)
    }
}

/// Rows of `width` colours as a PNG file.
pub fn encode(width: usize, colors: &[Color]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (colors.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let bytes: Vec<u8> = colors.iter().flat_map(|color| color.0).collect();
    (encoder.write_header())
        .and_then(|mut writer| writer.write_image_data(&bytes).and_then(|()| writer.finish()))
        .expect("an image that has pixels can be written to memory");
    file
}

struct Pixels {
    width: usize,
    height: usize,
    colors: Vec<Color>,
    /// How much of each pixel the shape in hand covers. Its parts overlap, so it is blended once, at the end.
    cover: Vec<u8>,
    covered: Vec<usize>,
}

impl Pixels {
    fn draw(&mut self, shape: &Shape) {
        let color = match *shape {
            Shape::Raster { rect, cols, ref colors } => return self.stretch(rect, cols, colors),
            Shape::Lines { ref lines, width, color } => {
                lines.iter().for_each(|&[from, to]| self.cover_line(from, to, width / 2.0));
                color
            }
            Shape::Discs { ref centers, radius, color } => {
                centers.iter().for_each(|&center| self.cover_line(center, center, radius));
                color
            }
            Shape::Text { center, ref text, color } => {
                self.cover_text(center, text);
                color
            }
        };
        for at in self.covered.drain(..) {
            let cover = u32::from(std::mem::take(&mut self.cover[at]));
            for (under, over) in self.colors[at].0.iter_mut().zip(color.0) {
                *under = ((u32::from(*under) * (255 - cover) + u32::from(over) * cover + 127) / 255) as u8;
            }
        }
    }

    fn stretch(&mut self, rect: Rect, cols: usize, colors: &[Color]) {
        for y in 0..rect.height {
            let row = &colors[y * (colors.len() / cols) / rect.height * cols..][..cols];
            let line = &mut self.colors[(rect.top + y) * self.width + rect.left..][..rect.width];
            line.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = row[x * cols / rect.width]);
        }
    }

    /// Covers each pixel by how far inside `radius` of the line its centre lies.
    fn cover_line(&mut self, from: Point, to: Point, radius: f32) {
        let reach = |axis: usize| {
            let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
            (low - radius - 1.0) as usize..(high + radius + 2.0) as usize
        };
        let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
        let squared_length = (dx * dx + dy * dy).max(f32::MIN_POSITIVE);
        for y in reach(1) {
            for x in reach(0) {
                let [px, py] = [x as f32 + 0.5 - from[0], y as f32 + 0.5 - from[1]];
                let along = ((px * dx + py * dy) / squared_length).clamp(0.0, 1.0);
                let [gap_x, gap_y] = [px - along * dx, py - along * dy];
                let inside = radius + 0.5 - (gap_x * gap_x + gap_y * gap_y).sqrt();
                self.cover(x, y, (inside * 255.0) as u8);
            }
        }
    }

    fn cover_text(&mut self, [x, y]: Point, text: &str) {
        let (left, top) = ((x - text_width(text) / 2.0).round(), (y - LINE_HEIGHT / 2.0).round() as usize);
        for (index, symbol) in text.chars().enumerate() {
            let glyph = |symbol| get_raster(symbol, FontWeight::Regular, RasterHeight::Size16);
            let Some(glyph) = glyph(symbol).or(glyph('?')) else { continue };
            let left = (left + index as f32 * GLYPH_WIDTH) as usize;
            for (down, row) in glyph.rows().enumerate() {
                row.iter().enumerate().for_each(|(right, &ink)| self.cover(left + right, top + down, ink));
            }
        }
    }

    fn cover(&mut self, x: usize, y: usize, amount: u8) {
        if amount > 0 && x < self.width && y < self.height {
            let at = y * self.width + x;
            if self.cover[at] == 0 {
                self.covered.push(at);
            }
            self.cover[at] = self.cover[at].max(amount);
        }
    }
}
