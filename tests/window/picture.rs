//! A picture of the window, and the colours in it.

use std::io::BufReader;
use std::path::PathBuf;

#[derive(PartialEq)]
pub struct Picture {
    pub size: [usize; 2],
    pub rgb: Vec<u8>,
}

impl Picture {
    pub fn load(path: PathBuf) -> Self {
        let mut reader =
            png::Decoder::new(BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut rgb).unwrap();
        Self { size: [frame.width as usize, frame.height as usize], rgb }
    }

    pub fn pixels(&self) -> impl Iterator<Item = [i32; 3]> {
        self.rgb.as_chunks::<3>().0.iter().map(|pixel| pixel.map(i32::from))
    }

    /// The share of the pixels in some rows that are of a colour.
    pub fn share(&self, rows: std::ops::Range<usize>, is_colour: fn([i32; 3]) -> bool) -> f64 {
        let count = rows.len() * self.size[0];
        let pixels = self.pixels().skip(rows.start * self.size[0]).take(count);
        pixels.filter(|&pixel| is_colour(pixel)).count() as f64 / count as f64
    }

    /// The first and last column and row that a panel covers, if one is open.
    pub fn panel(&self) -> Option<[[usize; 2]; 2]> {
        let places: Vec<[usize; 2]> = (self.pixels().enumerate())
            .filter(|(_, pixel)| {
                pixel.iter().zip([23, 27, 42]).all(|(channel, panel)| (channel - panel).abs() < 3)
            })
            .map(|(at, _)| [at % self.size[0], at / self.size[0]])
            .collect();
        let along = |axis: usize| places.iter().map(move |place| place[axis]);
        (places.len() > 5000)
            .then(|| [0, 1].map(|axis| [along(axis).min(), along(axis).max()].map(Option::unwrap)))
    }
}

pub fn is_sky([red, green, blue]: [i32; 3]) -> bool {
    blue > 200 && blue >= green && green >= red
}

pub fn is_grass([red, green, blue]: [i32; 3]) -> bool {
    green > red + 20 && green > blue + 30
}

pub fn is_red([red, green, blue]: [i32; 3]) -> bool {
    red > green + 50 && red > blue + 50
}

/// The yellow of headings and notices.
pub fn is_accent([red, green, blue]: [i32; 3]) -> bool {
    red > 240 && (190..225).contains(&green) && blue < 110
}
