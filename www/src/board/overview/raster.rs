//! An image in memory. Filling its pixels here and handing them over at once is much faster than a call to the
//! canvas for every node.

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

const TRANSPARENT: Colour = [0; 4];

/// Returns the colour that lies this many tenths of the way from one colour to another.
pub fn blend(from: Colour, to: Colour, tenths: u16) -> Colour {
    std::array::from_fn(|channel| {
        let sum = u16::from(from[channel]) * (10 - tenths) + u16::from(to[channel]) * tenths;
        (sum / 10) as u8
    })
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl PixelRect {
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// Returns the rectangle with a margin taken off every side.
    pub fn inset(self, margin: i32) -> Self {
        Self {
            x: self.x + margin,
            y: self.y + margin,
            width: self.width - 2 * margin,
            height: self.height - 2 * margin,
        }
    }

    /// Returns the rows that lie between two heights above the bottom edge.
    pub fn rows_between(self, lower: i32, upper: i32) -> Self {
        Self { y: self.bottom() - upper, height: upper - lower, ..self }
    }
}

/// The way that a diagonal line runs, from left to right.
#[derive(Clone, Copy)]
pub enum Slope {
    Rising,
    Falling,
}

#[derive(Default)]
pub struct Raster {
    pixels: Vec<Colour>,
    width: i32,
    height: i32,
}

impl Raster {
    /// Gives the image this size, and makes it transparent.
    pub fn clear(&mut self, width: u32, height: u32) {
        self.width = width as i32;
        self.height = height as i32;
        self.pixels.resize(width as usize * height as usize, TRANSPARENT);
        self.pixels.as_flattened_mut().fill(0);
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Returns whether any part of a rectangle lies inside the image.
    pub fn overlaps(&self, rect: PixelRect) -> bool {
        rect.x < self.width && rect.y < self.height && rect.right() > 0 && rect.bottom() > 0
    }

    /// Fills the part of a rectangle that lies inside the image.
    pub fn fill(&mut self, rect: PixelRect, colour: Colour) {
        let left = rect.x.max(0);
        let right = rect.right().min(self.width);
        if left >= right {
            return;
        }
        for y in rect.y.max(0)..rect.bottom().min(self.height) {
            let row_start = y * self.width;
            self.pixels[(row_start + left) as usize..(row_start + right) as usize].fill(colour);
        }
    }

    /// Draws a line from one corner of a rectangle to the opposite corner.
    pub fn diagonal(&mut self, rect: PixelRect, slope: Slope, colour: Colour) {
        let thickness = (rect.width / 12).max(1);
        let last_row = rect.height - 1;
        for row in 0..rect.height {
            let progress = match slope {
                Slope::Rising => last_row - row,
                Slope::Falling => row,
            };
            let x = rect.x + progress * (rect.width - thickness) / last_row.max(1);
            self.fill(PixelRect { x, y: rect.y + row, width: thickness, height: 1 }, colour);
        }
    }

    /// Rounds the corners of a rectangle, by making them transparent.
    pub fn round_corners(&mut self, rect: PixelRect, radius: i32) {
        for row in 0..radius {
            let inside_circle = f64::from(row * (2 * radius - row)).sqrt().round() as i32;
            let width = radius - inside_circle;
            for x in [rect.x, rect.right() - width] {
                for y in [rect.y + row, rect.bottom() - 1 - row] {
                    self.fill(PixelRect { x, y, width, height: 1 }, TRANSPARENT);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fill_is_cut_at_the_edges() {
        let mut raster = Raster::default();
        raster.clear(3, 2);
        raster.fill(PixelRect { x: -5, y: -5, width: 6, height: 6 }, [1; 4]);
        raster.fill(PixelRect { x: 2, y: 1, width: 9, height: 9 }, [2; 4]);
        raster.fill(PixelRect { x: 7, y: 0, width: 9, height: 9 }, [3; 4]);
        raster.fill(PixelRect { x: 1, y: 0, width: 1, height: 2 }.inset(1), [4; 4]);
        let reds: Vec<u8> = raster.pixels.iter().map(|&[red, ..]| red).collect();
        assert_eq!(reds, [1, 0, 0, 0, 0, 2]);
    }
}
