//! The lie of the land: a dozen slow waves, and the heights and biomes that follow from them.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, FloatExt, IVec2};

use crate::math::{Random, smoothstep};
use crate::world::terrain::from_origin;
use crate::world::terrain::wave::Wave;

/// The surface of every lake and river, m.
pub const WATER_LEVEL: i32 = -5;
const WATER: f32 = WATER_LEVEL as f32;
/// No ground is higher before its crags are added, m.
const SUMMIT: f32 = 108.0;
/// The outlines of biomes are bent by up to this much, m.
const BEND: f64 = 34.0;
/// The origin is put on the best of this many places, drawn from within this distance, m.
const SITES: usize = 1500;
const SITE_RANGE: f32 = 20_000.0;

/// The waves at one place, each from −1 to 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Signals {
    basin: f32,
    highland: f32,
    heat: f32,
    river: f32,
    ridge: f32,
    spur: f32,
    mesa: f32,
    woods: f32,
    swell: f32,
    knolls: f32,
    bumps: f32,
    mouths: f32,
}

const SIGNALS: usize = size_of::<Signals>() / size_of::<f32>();
/// Of each signal in turn, m.
const WAVELENGTHS: [f64; SIGNALS] =
    [260.0, 420.0, 520.0, 430.0, 170.0, 58.0, 105.0, 190.0, 120.0, 43.0, 15.0, 70.0];

/// One place on the map. Biomes are shares from 0 to 1, so that they blend.
#[derive(Clone, Copy)]
pub struct Ground {
    /// m.
    pub height: f32,
    /// How far rock juts out of that height and is bitten out of it, m.
    pub crag: f32,
    /// The least rock over a cave, m. Where it is negative, caves open to the sky.
    pub roof: f32,
    pub desert: f32,
    pub mesa: f32,
    pub alpine: f32,
    pub forest: f32,
    /// From −1 to 1, over tens of metres and over a few: for glades, drifts and ragged borders.
    pub patch: f32,
    pub fleck: f32,
}

/// The level ground at the origin.
#[derive(Clone, Copy)]
pub struct Terrace {
    height: f32,
    /// It is level within this radius, m.
    pub radius: f32,
}

impl Terrace {
    pub const KNOLL: Self = Self { height: 9.0, radius: 3.0 };
    pub const CLEARING: Self = Self { height: 0.0, radius: 30.0 };
    /// It gives way to the land over this distance, and nothing hems it in within the next, m.
    const SKIRT: f32 = 26.0;
    const OPEN: f32 = 46.0;

    fn blend(self, ground: &mut Ground, distance: f32) {
        let wild = smoothstep(self.radius, self.radius + Self::SKIRT, distance);
        let ceiling = self.height
            + (0.12 + 0.08 * ground.patch) * (distance - self.radius).max(0.0)
            + (2.0 + ground.patch) * (distance - Self::OPEN).max(0.0);
        ground.height = self.height.lerp(ground.height, wild).min(ceiling);
        ground.crag *= smoothstep(Self::OPEN, Self::OPEN + Self::SKIRT, distance);
        ground.roof = 12.0.lerp(ground.roof, wild * wild);
        ground.desert *= wild;
        ground.forest *= smoothstep(8.0, Self::OPEN, distance);
    }
}

pub struct Relief {
    waves: [Wave; SIGNALS],
    bends: [Wave; 2],
    /// Where in the waves the origin lies.
    site: DVec2,
    pub terrace: Terrace,
}

impl Signals {
    #[inline]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let [from, to] = [self, other].map(bytemuck::cast::<Self, [f32; SIGNALS]>);
        bytemuck::cast::<[f32; SIGNALS], Self>(std::array::from_fn(|signal| {
            from[signal].lerp(to[signal], share)
        }))
    }

    fn ground(self) -> Ground {
        let Self { basin, highland, heat, river, ridge, spur, mesa, woods, swell, knolls, bumps, mouths } =
            self;
        let lake = smoothstep(-0.22, -0.74, basin + 0.16 * swell + 0.1 * knolls + 0.5 * highland.max(0.0));
        let foothills = smoothstep(0.0, 0.3, highland);
        let alpine = smoothstep(0.1, 0.74, highland) * (1.0 - lake);
        let desert = smoothstep(0.16, 0.36, heat) * (1.0 - foothills);
        let crest = |wave: f32| (1.0 - wave.abs()) * (1.0 - wave.abs());

        let table = (mesa + 0.07 * bumps) * desert * desert * (1.0 - lake);
        let tables = 14.0 * smoothstep(0.36, 0.45, table) + 11.0 * smoothstep(0.6, 0.67, table);
        let ponds = 9.0 * smoothstep(-0.55, -0.8, swell + 0.25 * knolls);
        let meadows = 3.0 + 5.5 * swell - ponds + (2.0 + 3.5 * foothills) * knolls + 0.45 * bumps;
        let dunes = 3.0 * swell + 5.5 * crest(spur);
        let peaks = 18.0 + 56.0 * crest(ridge) + 20.0 * crest(spur) + 7.0 * knolls + 2.5 * bumps;
        let dry = meadows.lerp(dunes, desert) + tables + alpine * peaks;

        let valley = smoothstep(0.17, 0.0, (river + 0.02 * knolls).abs()) * (1.0 - foothills);
        let height = dry.lerp(WATER - 10.0 + 3.0 * knolls, lake);
        let height = height.lerp(height.min(WATER - 3.5), valley);
        // Slopes ease off towards the water, which makes beaches and shallows.
        let above = height - WATER;
        let height = (height - 0.6 * above * smoothstep(5.0, 0.0, above.abs())).min(SUMMIT);

        let inland = smoothstep(3.0, 22.0, above);
        let mesa = smoothstep(0.3, 0.37, table);
        Ground {
            height,
            crag: inland
                * (15.0 * smoothstep(0.0, 0.5, alpine) * smoothstep(-0.7, 0.2, mouths)
                    + 6.0 * mesa * smoothstep(0.5, 0.44, table)),
            roof: 7.0 - 13.0 * smoothstep(0.2, 0.45, mouths) * smoothstep(2.0, 5.0, above),
            desert,
            mesa,
            alpine,
            forest: smoothstep(-0.02, 0.3, woods) * (1.0 - desert),
            patch: knolls,
            fleck: bumps,
        }
    }
}

impl Relief {
    pub fn new(random: &mut Random, terrace: Terrace) -> Self {
        let waves = WAVELENGTHS.map(|length| Wave::slanted(random, length));
        let bends = [(); 2].map(|()| Wave::slanted(random, 110.0));
        let mut relief = Self { waves, bends, site: DVec2::ZERO, terrace };
        let sites =
            (0..SITES).map(|_| DVec2::from([(); 2].map(|()| random.between(-SITE_RANGE, SITE_RANGE).into())));
        let best = sites.map(|site| (relief.charm(site), site)).max_by(|a, b| a.0.total_cmp(&b.0));
        relief.site = best.map_or(DVec2::ZERO, |(_, site)| site);
        relief
    }

    pub fn signals(&self, at: IVec2) -> Signals {
        self.sample(self.site + at.as_dvec2())
    }

    #[inline]
    pub fn ground(&self, signals: Signals, at: IVec2) -> Ground {
        let mut ground = signals.ground();
        if from_origin(at) < 4.0 * Terrace::OPEN {
            self.terrace.blend(&mut ground, from_origin(at));
        }
        ground
    }

    fn sample(&self, point: DVec2) -> Signals {
        let bent = point + DVec2::from(self.bends.each_ref().map(|bend| f64::from(bend.at(point)) * BEND));
        bytemuck::cast::<[f32; SIGNALS], Signals>(std::array::from_fn(|signal| {
            self.waves[signal].at(if WAVELENGTHS[signal] > 150.0 { bent } else { point })
        }))
    }

    /// How good a start a place would be: a dry meadow, with water and a mountain to the north and woods beside it.
    fn charm(&self, site: DVec2) -> f32 {
        let ground = |x: f64, z: f64| self.sample(site + DVec2::new(x, z)).ground();
        let here = ground(0.0, 0.0);
        let flaws = here.desert
            + 4.0 * here.alpine
            + (WATER + 4.0 - here.height).max(0.0)
            + (here.height - 5.0).max(0.0);
        if flaws > 0.0 {
            return -flaws;
        }
        let best = |places: &[(f64, f64)], worth: fn(Ground) -> f32| {
            places.iter().map(|&(x, z)| worth(ground(x, z))).fold(0.0, f32::max)
        };
        2.5 * best(&[(-55.0, -80.0), (0.0, -95.0), (55.0, -80.0)], |far| smoothstep(10.0, 60.0, far.height))
            + 1.5
                * best(&[(-38.0, -30.0), (0.0, -46.0), (38.0, -30.0)], |near| {
                    smoothstep(WATER + 2.0, WATER - 2.0, near.height)
                })
            + best(&[(-44.0, -16.0), (44.0, -16.0)], |side| {
                side.forest * f32::from(side.height > WATER + 2.0)
            })
            - 2.0
                * best(&[(-46.0, 0.0), (-33.0, -33.0), (0.0, -46.0), (33.0, -33.0), (46.0, 0.0)], |near| {
                    smoothstep(4.0, 18.0, near.height)
                })
    }
}
