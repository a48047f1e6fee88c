//! Pixels in memory. Filling them here and handing them over at once beats a call to the canvas for every node.

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

/// So many tenths of the way from one colour to another.
pub fn mix(from: Colour, to: Colour, tenths: u16) -> Colour {
    [0, 1, 2, 3].map(|it| ((u16::from(from[it]) * (10 - tenths) + u16::from(to[it]) * tenths) / 10) as u8)
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub x: i32,
    pub y: i32,
    pub w: i32,
    pub h: i32,
}

impl Patch {
    pub fn inset(self, by: i32) -> Self {
        Self { x: self.x + by, y: self.y + by, w: self.w - 2 * by, h: self.h - 2 * by }
    }

    /// The rows between two heights above its foot.
    pub fn band(self, from: i32, to: i32) -> Self {
        Self { y: self.y + self.h - to, h: to - from, ..self }
    }
}

#[derive(Default)]
pub struct Raster {
    pixels: Vec<Colour>,
    width: i32,
    height: i32,
}

impl Raster {
    /// Makes it transparent, and of this size.
    pub fn clear(&mut self, width: u32, height: u32) {
        (self.width, self.height) = (width as i32, height as i32);
        self.pixels.resize(width as usize * height as usize, [0; 4]);
        self.pixels.as_flattened_mut().fill(0);
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub fn shows(&self, it: Patch) -> bool {
        it.x < self.width && it.y < self.height && it.x + it.w > 0 && it.y + it.h > 0
    }

    pub fn fill(&mut self, it: Patch, colour: Colour) {
        let (left, right) = (it.x.max(0), (it.x + it.w).min(self.width));
        if left < right {
            for y in it.y.max(0)..(it.y + it.h).min(self.height) {
                self.pixels[(y * self.width + left) as usize..(y * self.width + right) as usize].fill(colour);
            }
        }
    }

    /// A line from one corner to the opposite one.
    pub fn diagonal(&mut self, it: Patch, rising: bool, colour: Colour) {
        let weight = (it.w / 12).max(1);
        for row in 0..it.h {
            let along = if rising { it.h - 1 - row } else { row };
            let x = it.x + along * (it.w - weight) / (it.h - 1).max(1);
            self.fill(Patch { x, y: it.y + row, w: weight, h: 1 }, colour);
        }
    }

    /// Takes the corners off.
    pub fn round(&mut self, it: Patch, radius: i32) {
        for row in 0..radius {
            let w = radius - (f64::from(row * (2 * radius - row)).sqrt().round() as i32);
            for (x, y) in [it.x, it.x + it.w - w]
                .into_iter()
                .flat_map(|x| [(x, it.y + row), (x, it.y + it.h - 1 - row)])
            {
                self.fill(Patch { x, y, w, h: 1 }, [0; 4]);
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
        raster.fill(Patch { x: -5, y: -5, w: 6, h: 6 }, [1; 4]);
        raster.fill(Patch { x: 2, y: 1, w: 9, h: 9 }, [2; 4]);
        raster.fill(Patch { x: 7, y: 0, w: 9, h: 9 }, [3; 4]);
        raster.fill(Patch { x: 1, y: 0, w: 1, h: 2 }.inset(1), [4; 4]);
        assert_eq!(raster.pixels.iter().map(|it| it[0]).collect::<Vec<_>>(), [1, 0, 0, 0, 0, 2]);
    }
}
